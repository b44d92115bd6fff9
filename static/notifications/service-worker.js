// Shows pushed notifications. It caches nothing: a game is no use without the server.

/** @type {any} The type checker is set up for pages, and does not know a worker's scope. */
const worker = self;

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("push", (/** @type {any} */ event) => {
  const { title, body, url, tag } = event.data.json();
  const options = { body, tag, renotify: true, icon: "/static/icon-192.png", data: url };
  event.waitUntil(worker.registration.showNotification(title, options));
});

// A browser may replace a subscription at any time, with no page open.
worker.addEventListener("pushsubscriptionchange", (/** @type {any} */ event) => event.waitUntil(resubscribe(event)));

/** @param {{ oldSubscription?: PushSubscription, newSubscription?: PushSubscription }} change */
async function resubscribe({ oldSubscription, newSubscription }) {
  const { key, csrfmiddlewaretoken } = await (await fetch("/settings/push/")).json();
  const options = { userVisibleOnly: true, applicationServerKey: key };
  const { endpoint, keys } = (newSubscription ?? (await worker.registration.pushManager.subscribe(options))).toJSON();
  const fields = { csrfmiddlewaretoken, endpoint, ...keys, ended: oldSubscription?.endpoint ?? "" };
  await fetch("/settings/push/", { method: "POST", body: new URLSearchParams(fields) });
}

worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(goTo(event.notification.data));
});

/** @param {string} url */
async function goTo(url) {
  const pages = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const open = pages.find((/** @type {{ url: string }} */ page) => page.url === url);
  return open ? open.focus() : worker.clients.openWindow(url);
}
