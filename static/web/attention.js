// Whether anyone is at this page. A tab that is left on a screen must not hold back its player's notices and plans.

const IDLE_MS = 120_000;

let touchedAt = Date.now();
/** @type {(() => void)[]} */
const listeners = [];

export function isAttended() {
  return !document.hidden && Date.now() - touchedAt < IDLE_MS;
}

/** @param {() => void} listener called at the first touch after the page has been idle */
export function onTouchedAgain(listener) {
  listeners.push(listener);
}

for (const gesture of ["pointerdown", "pointermove", "keydown", "wheel", "click"]) {
  addEventListener(
    gesture,
    () => {
      const wasIdle = !isAttended();
      touchedAt = Date.now();
      if (wasIdle && isAttended()) for (const listener of listeners) listener();
    },
    { capture: true, passive: true },
  );
}
addEventListener(
  "visibilitychange",
  () => {
    touchedAt = Date.now();
  },
  true,
);
