// Cards that travel. The table is already up to date when they set off, and none of them takes a tap.

import { byId, drawCard } from "../dom.js";
import { landsACard } from "./offers.js";

const TIMING = { duration: 300, easing: "ease-out" };
const BETWEEN_CARDS_MS = 70;
const MAX_CARDS = 6;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * @param {GameEvent[]} events
 * @param {(seat: number) => Element} placeOf
 */
export function animateEvents(events, placeOf) {
  if (reducedMotion.matches || document.hidden) return;
  const landed = events.findLast(landsACard);
  if (landed?.seat !== undefined) land(placeOf(landed.seat));
  for (const { kind, seat, target, count } of events) {
    if (seat === undefined) continue;
    if (kind === "drew") send(byId("deck"), placeOf(seat), count ?? 0);
    if (kind === "swapped" && target !== undefined) {
      send(placeOf(seat), placeOf(target), 3);
      send(placeOf(target), placeOf(seat), 3);
    }
  }
}

/** @param {Element} from */
function land(from) {
  const [start, end] = [centre(from), centre(byId("discard"))];
  const away = { translate: `${start.x - end.x}px ${start.y - end.y}px`, scale: 0.5, rotate: "-25deg", offset: 0 };
  byId("discard").lastElementChild?.animate([away], TIMING);
}

/**
 * @param {Element} from
 * @param {Element} to
 * @param {number} count
 */
function send(from, to, count) {
  const path = [centre(from), centre(to)].map(({ x, y }) => ({ translate: `calc(${x}px - 50%) calc(${y}px - 50%)` }));
  for (let place = 0; place < Math.min(count, MAX_CARDS); place++) {
    const card = drawCard("back");
    card.classList.add("flying");
    document.body.append(card);
    card.animate(path, { ...TIMING, delay: place * BETWEEN_CARDS_MS, fill: "both" }).onfinish = () => card.remove();
  }
}

/** @param {Element} node */
function centre(node) {
  const { x, y, width, height } = node.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}
