// The server's clock, followed with the browser's stopwatch, so that a phone's wrong date changes nothing.

let offset = Number.NEGATIVE_INFINITY;

/**
 * Every reading is a little old when it arrives, so the one furthest ahead is the best.
 * @param {string} now
 */
export function noteServerTime(now) {
  offset = Math.max(offset, Date.parse(now) - performance.now());
}

/** @param {string} time */
export function msUntil(time) {
  return Date.parse(time) - performance.now() - offset;
}
