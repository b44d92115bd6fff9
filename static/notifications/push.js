// The switch for notifications on this device, in Settings and at a table over days.

import { byId } from "../web/dom.js";
import { gettext } from "../web/i18n.js";

// Looked up each time, since the table takes the waiting room's place without loading a page.
const pushForm = () => /** @type {HTMLFormElement} */ (byId("push"));

/** Why this browser cannot take notifications, if it cannot. */
function whyUnsupported() {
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
    .subscribe({ userVisibleOnly: true, applicationServerKey: pushForm().dataset.key })
    .catch(() => Promise.reject(new Error(gettext("The browser could not reach its push service."))));
  await register(subscription);
}

/** @param {Record<string, string>} fields */
async function post(fields) {
  const body = new FormData(pushForm());
  body.delete("page_id"); // each call is an intent of its own
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  return fetch(pushForm().action, { method: "POST", body, redirect: "error" }).catch(() => null);
}

/** @param {PushSubscription} subscription */
async function register(subscription) {
  const answer = await post({ endpoint: subscription.endpoint, ...subscription.toJSON().keys });
  if (answer?.status === 422) {
    await subscription.unsubscribe();
    throw new Error((await answer.json()).message);
  }
  if (!answer?.ok) throw new Error(gettext("The site could not be told of this device. Reload the page to try again."));
  if ((await answer.json()).refused) {
    throw new Error(gettext("The last notification to this device was refused. Turn them off, and on again."));
  }
}

/** @param {PushSubscription} subscription */
async function unsubscribe(subscription) {
  await subscription.unsubscribe();
  await post({ ended: subscription.endpoint });
}

/**
 * A subscription is bound to the key that it was made with, and the site's may have changed since.
 * @param {PushManager} manager
 * @param {PushSubscription} subscription
 */
async function renew(manager, subscription) {
  const key = atob((pushForm().dataset.key ?? "").replace(/-/g, "+").replace(/_/g, "/"));
  const madeWith = subscription.options?.applicationServerKey;
  if (!madeWith || String.fromCharCode(...new Uint8Array(madeWith)) === key) return register(subscription);
  await unsubscribe(subscription);
  await subscribe(manager).catch(() => {
    throw new Error(gettext("The site has a new key, so notifications have stopped. Turn them on again."));
  });
}

/**
 * @param {PushManager} manager
 * @param {(subscription: PushSubscription | null) => unknown} change
 */
async function update(manager, change) {
  let problem = "";
  try {
    await change(await manager.getSubscription());
  } catch (error) {
    problem = /** @type {Error} */ (error).message;
  }
  const on = (await manager.getSubscription()) !== null;
  const button = byId("push-switch");
  byId("push-status").textContent = problem || (on ? gettext("This device gets notifications.") : "");
  button.textContent = on ? gettext("Turn off on this device") : gettext("Turn on for this device");
  button.hidden = false;
}

export async function startPushSwitch() {
  byId("push-status").textContent = whyUnsupported();
  if (whyUnsupported()) return;
  await navigator.serviceWorker.register("/service-worker.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  pushForm().onsubmit = (event) => {
    event.preventDefault();
    update(pushManager, (subscription) => (subscription ? unsubscribe(subscription) : subscribe(pushManager)));
  };
  await update(pushManager, (subscription) => subscription && renew(pushManager, subscription));
}
