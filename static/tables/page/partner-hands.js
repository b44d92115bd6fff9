// The hands of the player's partners, at a table where they are open.

import { element } from "../../web/dom.js";
import { cardName, drawCard, drawFace } from "../shared/cards.js";
import { partnersOf } from "../shared/teams.js";

/** @param {View} view */
export function showPartnerHands(view) {
  const list = document.getElementById("partner-hands");
  if (!list) return;
  const rows = partnersOf(view)
    .filter((seat) => !view.players[seat].resigned)
    .map((seat) => ({ player: view.players[seat], hand: view.partner_hands.find((each) => each.seat === seat)?.hand }));
  const shown = JSON.stringify(rows.map(({ player, hand }) => [player.name, player.cards, hand]));
  if (list.dataset.shown === shown) return;
  list.dataset.shown = shown;
  list.replaceChildren(...rows.map(({ player, hand }) => drawHand(player, hand)));
}

/**
 * @param {Player} player
 * @param {string[] | undefined} hand face down in a playback, and for whoever is out of the game
 */
function drawHand(player, hand) {
  const cards = hand ?? Array(player.cards).fill("back");
  const words = element("span", "visually-hidden", `${player.name}: ${(hand ?? []).map(cardName).join(", ")}`);
  return element("li", "", drawFace(player), ...cards.map(drawCard), words);
}
