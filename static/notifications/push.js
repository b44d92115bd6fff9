// The switch for notifications on this device, in Settings and at a table over days.

import { byId } from "../web/dom.js";
import { gettext } from "../web/i18n.js";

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

/**
 * @param {HTMLFormElement} form
 * @param {PushManager} manager
 */
async function subscribe(form, manager) {
  if ((await Notification.requestPermission()) !== "granted") {
    throw new Error(gettext("Notifications are blocked. Allow them in the browser’s settings for this site."));
  }
  const subscription = await manager
    .subscribe({ userVisibleOnly: true, applicationServerKey: form.dataset.key })
    .catch(() => Promise.reject(new Error(gettext("The browser could not reach its push service."))));
  await register(form, subscription);
}

/**
 * @param {HTMLFormElement} form
 * @param {Record<string, string>} fields
 */
async function post(form, fields) {
  const body = new FormData(form);
  body.delete("page_id"); // each call is an intent of its own
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  return fetch(form.action, { method: "POST", body, redirect: "error" }).catch(() => null);
}

/**
 * @param {HTMLFormElement} form
 * @param {PushSubscription} subscription
 */
async function register(form, subscription) {
  const answer = await post(form, { endpoint: subscription.endpoint, ...subscription.toJSON().keys });
  if (answer?.status === 422) {
    await subscription.unsubscribe();
    throw new Error((await answer.json()).message);
  }
  if (!answer?.ok) throw new Error(gettext("The site could not be told of this device. Reload the page to try again."));
  if ((await answer.json()).refused) {
    throw new Error(gettext("The last notification to this device was refused. Turn them off, and on again."));
  }
}

/**
 * @param {HTMLFormElement} form
 * @param {PushSubscription} subscription
 */
async function unsubscribe(form, subscription) {
  await subscription.unsubscribe();
  await post(form, { ended: subscription.endpoint });
}

/**
 * A subscription is bound to the key that it was made with, and the site's may have changed since.
 * @param {HTMLFormElement} form
 * @param {PushManager} manager
 * @param {PushSubscription} subscription
 */
async function renew(form, manager, subscription) {
  const key = atob((form.dataset.key ?? "").replace(/-/g, "+").replace(/_/g, "/"));
  const madeWith = subscription.options?.applicationServerKey;
  if (!madeWith || String.fromCharCode(...new Uint8Array(madeWith)) === key) return register(form, subscription);
  await unsubscribe(form, subscription);
  await subscribe(form, manager).catch(() => {
    throw new Error(gettext("The site has a new key, so notifications have stopped. Turn them on again."));
  });
}

export async function startPushSwitch() {
  // Looked up now, since another page may have taken this one's place by the time the browser answers.
  const [form, status, button] = [
    /** @type {HTMLFormElement} */ (byId("push")),
    byId("push-status"),
    byId("push-switch"),
  ];
  status.textContent = whyUnsupported();
  if (whyUnsupported()) return;
  await navigator.serviceWorker.register("/service-worker.js");
  const { pushManager } = await navigator.serviceWorker.ready;

  /** @param {(subscription: PushSubscription | null) => unknown} change */
  async function update(change) {
    let problem = "";
    try {
      await change(await pushManager.getSubscription());
    } catch (error) {
      problem = /** @type {Error} */ (error).message;
    }
    const on = (await pushManager.getSubscription()) !== null;
    status.textContent = problem || (on ? gettext("This device gets notifications.") : "");
    button.textContent = on ? gettext("Turn off on this device") : gettext("Turn on for this device");
    button.hidden = false;
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    update((subscription) => (subscription ? unsubscribe(form, subscription) : subscribe(form, pushManager)));
  };
  await update((subscription) => subscription && renew(form, pushManager, subscription));
}
