// What each moment of a game sounds and feels like. `animations.js` has what it looks like.

import { announce, readBoot } from "../../web/dom.js";
import { seatKey, session } from "../../web/storage.js";
import { animateDeal, animateEvents, BETWEEN_HANDS_MS, celebrate, slappersInOrder } from "../shared/animations.js";
import { play, vibrate } from "../shared/sound.js";
import { winnersOf } from "../shared/teams.js";

/** @import { PlaceOf } from "../shared/animations.js" */
/** @import { Seats } from "../shared/seats.js" */

const AFTER_THE_CARD = { afterMs: 120 };
const MAX_SEMITONES = 18;

/**
 * Once for each game, and only if it has hardly begun.
 * @param {Boot} boot
 * @param {PlaceOf} placeOf
 */
export function showTheDeal(boot, placeOf) {
  const key = seatKey(boot.view, "dealt");
  if (boot.story.length < 2 && boot.view.status === "playing" && !session.get(key, false)) {
    play("deal");
    animateDeal(boot.view, placeOf);
  }
  session.set(key, true);
}

/**
 * @param {View} view
 * @param {GameEvent[]} events
 * @param {PlaceOf} placeOf
 */
export function showMoments(view, events, placeOf) {
  animateEvents(view, events, placeOf);
  // A tab in the background sounds only for its own player's turn.
  if (!document.hidden) for (const event of events) sound(view, event);
}

/**
 * @param {View} view
 * @param {GameEvent} event
 */
function sound(view, event) {
  switch (event.kind) {
    case "played":
      return play("card");
    case "drew":
      return event.why === "slap" || play("draw");
    case "owes":
      return play("debt", { ...AFTER_THE_CARD, semitonesUp: Math.min(event.count ?? 0, MAX_SEMITONES) });
    case "swapped":
      return play("swap", AFTER_THE_CARD);
    case "silence":
      return play("hush", AFTER_THE_CARD);
    case "called":
      return play("call", AFTER_THE_CARD);
    case "cut":
      vibrate([40]);
      return play("cut");
    case "caught":
      vibrate(event.target === view.seat ? [90, 50, 90] : [40]);
      return play("caught");
    case "slap_lost":
      for (const place of slappersInOrder(event).keys()) play("hand", { afterMs: (place + 1) * BETWEEN_HANDS_MS });
      return event.seat === view.seat && vibrate([60, 40, 160]);
  }
}

/** @param {View} view of a game whose end has just come into sight */
export function showTheEnd(view) {
  const winner = view.players[view.winner ?? -1];
  if (!winner || view.annulled || document.hidden) return;
  const key = seatKey(view, "celebrated");
  if (session.get(key, false)) return;
  session.set(key, true);
  const isMine = winnersOf(view).includes(view.seat ?? -1);
  play(isMine ? "win" : "over", AFTER_THE_CARD);
  if (view.winners.some((seat) => !view.players[seat].bot)) celebrate(isMine);
}

/**
 * Set phrases, from people and from bots, as bubbles at their seats.
 * @param {Seats} seats
 * @param {View} view
 * @param {ChatLine[]} said since the last view
 * @param {LogLine[]} logText the moves since then
 * @returns {ChatLine[]} the lines that became bubbles
 */
export function showReactions(seats, { reaction, players }, said, logText) {
  const bubbles = said.filter(({ phrase, seat }) => phrase && seat !== null);
  for (const { seat, text } of bubbles) seats.showBubble(Number(seat), text);
  if (bubbles.length && !document.hidden) play("pop");
  if (reaction && logText.some(({ number, events }) => number === reaction.after && events.length)) {
    const text = readBoot().phrases[reaction.phrase];
    seats.showBubble(reaction.seat, text);
    announce(`${players[reaction.seat].name}: ${text}`);
  }
  return bubbles;
}
