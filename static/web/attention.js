// Whether anyone is at this page. A tab that is left on a screen must not hold back its player's notifications and plans.

const IDLE_MS = 120_000;

let touchedAt = Date.now();
const touches = new EventTarget();

export function isAttended() {
  return !document.hidden && Date.now() - touchedAt < IDLE_MS;
}

/**
 * @param {() => void} listener called at the first touch after the page has been idle
 * @param {AbortSignal} [signal]
 */
export function onTouchedAgain(listener, signal) {
  touches.addEventListener("again", () => listener(), { signal });
}

for (const gesture of ["pointerdown", "pointermove", "keydown", "wheel", "click"]) {
  addEventListener(
    gesture,
    () => {
      const wasIdle = !isAttended();
      touchedAt = Date.now();
      if (wasIdle && isAttended()) touches.dispatchEvent(new Event("again"));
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
