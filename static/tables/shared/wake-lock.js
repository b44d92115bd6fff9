// A phone that locks while the others play makes its owner miss the slap.
// The lock is the tab's, and outlasts a swap of pages, since a browser may refuse a new one until the next tap.

/** @type {Promise<WakeLockSentinel | null> | null} */
let held = null;
let wanted = false;

/** @param {View} view */
export function keepAwakeFor(view) {
  const goesOn = ["waiting", "playing"].includes(view.status) || Boolean(view.series?.next_at);
  keepAwake(view.pace === "live" && view.seat !== null && goesOn);
}

/** @param {boolean} isWanted */
export function keepAwake(isWanted) {
  wanted = isWanted;
  follow();
}

function follow() {
  if (wanted && !document.hidden) {
    held ??= request();
  } else {
    held?.then((lock) => lock?.release());
    held = null;
  }
}

/** It is missing on plain HTTP, and a browser may refuse it until a tap, or to save the battery. */
async function request() {
  try {
    return await navigator.wakeLock.request("screen");
  } catch {
    held = null;
    return null;
  }
}

// The browser lets go of it whenever the page is hidden.
document.addEventListener("visibilitychange", follow);
addEventListener("click", follow);
