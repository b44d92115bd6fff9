// The moments of a game, in sound and motion: the deal, each move, the reactions and the end.

import { announce, readBoot } from "../../web/dom.js";
import { seatKey, session } from "../../web/storage.js";
import { animateDeal, animateEvents, celebrate } from "../shared/animations.js";
import { AFTER_THE_CARD, soundOf } from "../shared/event-sounds.js";
import { play } from "../shared/sound.js";
import { winnersOf } from "../shared/teams.js";

/** @import { PlaceOf } from "../shared/animations.js" */
/** @import { Seats } from "../shared/seats.js" */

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
  if (!document.hidden) for (const event of events) soundOf(event, view.seat);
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
