/** @type {WeakMap<Element, number>} */
const drawnAt = new WeakMap();

/** Counts down the page's `[data-seconds]` from when it was drawn. Returns what is left, or null if there is none. */
export function countDown() {
  const countdown = document.querySelector("[data-seconds]");
  if (!countdown) return null;
  if (!drawnAt.has(countdown)) drawnAt.set(countdown, Date.now());
  const left = Number(countdown.getAttribute("data-seconds")) - (Date.now() - Number(drawnAt.get(countdown))) / 1000;
  countdown.textContent = `${Math.max(0, Math.ceil(left))} s`;
  return left;
}
