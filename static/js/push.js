// The settings page's switch for notifications on this device.

import { byId } from "./dom.js";
import { gettext } from "./i18n.js";

const form = /** @type {HTMLFormElement} */ (byId("push"));
const button = byId("push-switch");
const status = byId("push-status");

/** Why this browser cannot take notifications, if it cannot. */
function obstacle() {
  if (!isSecureContext) return gettext("Notifications need the site to be served over HTTPS.");
  if ("PushManager" in window) return null;
  // Only Safari on an iPhone or iPad has `standalone`, and it has push only once the site is installed.
  if ("standalone" in navigator) {
    return gettext("On an iPhone, first install the site: tap Share, then Add to Home Screen, and open it from there.");
  }
  return gettext("This browser cannot show notifications.");
}

/** @param {PushManager} manager */
async function subscribe(manager) {
  if ((await Notification.requestPermission()) !== "granted") {
    throw new Error(gettext("Notifications are blocked. Allow them in the browser’s settings for this site."));
  }
  const subscription = await manager
    .subscribe({ userVisibleOnly: true, applicationServerKey: form.dataset.key })
    .catch(() => Promise.reject(new Error(gettext("The browser could not reach its push service."))));
  await register(subscription);
}

/** @param {PushSubscription} subscription */
async function register(subscription) {
  const body = new FormData(form);
  body.set("endpoint", subscription.endpoint);
  for (const [name, key] of Object.entries(subscription.toJSON().keys ?? {})) body.set(name, key);
  const answer = await fetch(form.action, { method: "POST", body });
  if (answer.status !== 422) return;
  await subscription.unsubscribe();
  throw new Error((await answer.json()).message);
}

/**
 * @param {PushManager} manager
 * @param {(subscription: PushSubscription | null) => unknown} change
 */
async function update(manager, change) {
  let trouble = "";
  try {
    await change(await manager.getSubscription());
  } catch (error) {
    trouble = /** @type {Error} */ (error).message;
  }
  const on = (await manager.getSubscription()) !== null;
  status.textContent = trouble || (on ? gettext("This device gets notifications.") : "");
  button.textContent = on ? gettext("Turn off on this device") : gettext("Turn on for this device");
  button.hidden = false;
}

status.textContent = obstacle();
if (!obstacle()) {
  await navigator.serviceWorker.register("/service-worker.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    // The server learns of a cancelled subscription from the push service, the next time that it sends.
    update(pushManager, (subscription) => subscription?.unsubscribe() ?? subscribe(pushManager));
  });
  await update(pushManager, (subscription) => subscription && register(subscription));
}
