// The middle of the felt: both piles, the direction, the colour, the debt and the silence.

import { byId, element, setText } from "../../web/dom.js";
import { countCards, gettext } from "../../web/i18n.js";
import { cardName, drawCard, drawColor } from "./cards.js";
import { landsACard, offered } from "./offers.js";

/**
 * @param {View} view
 * @param {GameEvent[]} events
 * @param {string | null} [under] the top card, where that is known
 */
export function showPiles(view, events, under) {
  showDiscard(view, events.findLast(landsACard), under);
  byId("piles").closest(".felt")?.classList.toggle("hushed", view.silence);

  const deck = byId("deck");
  const canDraw = offered(view, "draw").length > 0;
  deck.classList.toggle("ready", canDraw);
  deck.setAttribute("aria-disabled", String(!canDraw));
  deck.setAttribute("aria-label", gettext("Draw pile, %(cards)s", { cards: countCards(view.draw_size) }));
  setText(byId("draw-size"), String(view.draw_size));

  const direction = byId("direction");
  direction.classList.toggle("reversed", view.direction < 0);
  direction.setAttribute("aria-label", view.direction > 0 ? gettext("Clockwise") : gettext("Anticlockwise"));

  const state = [drawColor("span", view.color)];
  if (view.owed) state.push(element("span", "owed", gettext("Debt: +%(count)s", { count: view.owed })));
  if (view.silence) state.push(element("span", "silence", gettext("Silence")));
  byId("state").replaceChildren(...state);
}

/**
 * @param {View} view
 * @param {GameEvent | undefined} landed
 * @param {string | null | undefined} known
 */
function showDiscard(view, landed, known) {
  const discard = byId("discard");
  discard.dataset.color = view.color;
  if (!landed && known === undefined && discard.dataset.card === view.top) return;
  // The card before stays underneath, so that the pile is not bare while the new one travels.
  const shown = landed?.count === 2 ? view.top : discard.dataset.card;
  const under = known === undefined ? shown : known;
  discard.replaceChildren(...(under ? [drawCard(under)] : []), drawCard(view.top));
  discard.dataset.card = view.top;
  discard.setAttribute("role", "img");
  discard.setAttribute("aria-label", gettext("Top card: %(card)s", { card: cardName(view.top) }));
}
