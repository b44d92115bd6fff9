// Questions about what a view offers. The browser holds no rules: it only reads `legal` and `soon`.

import { msUntil } from "./server-time.js";

/**
 * The moves of one kind, those that the clock still holds included.
 * @param {View} view
 * @param {Move["do"]} verb
 */
export function offered(view, verb) {
  return [...view.legal, ...view.soon.map(({ move }) => move)].filter((move) => move.do === verb);
}

/**
 * The ways to put a card down. A cut comes first, since it need not wait for the window.
 * @param {View} view
 * @param {string} card
 */
export function waysToPlay(view, card) {
  const cuts = offered(view, "cut").filter((move) => move.card === card);
  return cuts.length ? cuts : offered(view, "play").filter((move) => move.card === card);
}

/**
 * How long until the move may be made: 0 for now, and null when it is not offered.
 * @param {View} view
 * @param {Move} move
 */
export function msToWait(view, move) {
  const isIt = (/** @type {Move} */ other) => JSON.stringify(other) === JSON.stringify(move);
  if (view.legal.some(isIt)) return 0;
  const soon = view.soon.find((entry) => isIt(entry.move));
  return soon ? Math.max(0, msUntil(soon.from)) : null;
}

/** @param {View} view */
export function isMyTurn(view) {
  return /** @type {const} */ (["play", "draw", "pass", "challenge"]).some((verb) => offered(view, verb).length);
}

/** @param {View} view */
export function isOver(view) {
  return view.status === "finished" || view.status === "abandoned";
}

/** @param {GameEvent} event */
export function landsACard(event) {
  return event.kind === "played" || event.kind === "cut";
}

/** @param {string | null} time */
export function isInFuture(time) {
  return time !== null && msUntil(time) > 0;
}
