// Set phrases, from people and from bots, as bubbles at their seats.

import { announce, boot } from "../../web/dom.js";
import { play } from "../shared/sound.js";
import { openSheet } from "./overlays.js";

/** @import { Seats } from "../shared/seats.js" */

for (const button of document.querySelectorAll("#reactions [data-phrase]")) {
  button.addEventListener("click", () => openSheet());
}

/**
 * @param {Seats} seats
 * @param {View} view
 * @param {ChatLine[]} said since the last view
 * @param {Told[]} story the moves since then
 * @returns {ChatLine[]} the lines that became bubbles
 */
export function showReactions(seats, { reaction, players }, said, story) {
  const bubbles = said.filter(({ phrase, seat }) => phrase && seat !== null);
  for (const { seat, text } of bubbles) seats.showBubble(Number(seat), text);
  if (bubbles.length && !document.hidden) play("pop");
  if (reaction && story.some(({ number, events }) => number === reaction.after && events.length)) {
    seats.showBubble(reaction.seat, boot.phrases[reaction.phrase]);
    announce(`${players[reaction.seat].name}: ${boot.phrases[reaction.phrase]}`);
  }
  return bubbles;
}
