// What moves over the table. The table is already up to date when it sets off, and none of it takes a tap.

import { byId, element, svgSymbol } from "../../web/dom.js";
import { gettext } from "../../web/i18n.js";
import { drawCard } from "./cards.js";
import { landsACard } from "./offers.js";

/** @typedef {(seat: number) => Element} PlaceOf where a seat's cards are */
/** @typedef {{ x: number, y: number }} Point */

export const BETWEEN_HANDS_MS = 110;
const FLIGHT = { duration: 300, easing: "ease-out" };
const BETWEEN_CARDS_MS = 70;
const MAX_CARDS = 6;
const DEAL_MS = 800;
const HANDS_REST_MS = 650;
const STAMP_MS = 1000;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

function isStill() {
  return reducedMotion.matches || document.hidden;
}

/**
 * @param {View} view
 * @param {GameEvent[]} events
 * @param {PlaceOf} placeOf
 */
export function animateEvents(view, events, placeOf) {
  if (isStill()) return;
  const landed = events.findLast(landsACard);
  if (landed?.seat !== undefined) land(placeOf(landed.seat));
  for (const event of events) {
    const { kind, seat = 0, target = 0, count = 0 } = event;
    if (kind === "drew") send(byId("deck"), placeOf(seat), count, event.why === "slap" ? HANDS_REST_MS : 0);
    if (kind === "owes") stamp(`+${count}`, "debt", byId("discard"), Math.min(1.5, 0.9 + count / 20));
    if (kind === "swapped") crossHands(placeOf(seat), placeOf(target));
    if (kind === "cut") slash();
    if (kind === "slap_lost") pileHands(view, event, placeOf);
    if (kind === "silence") stamp(gettext("Shhh…"), "hush", byId("discard"));
    if (kind === "called") stamp("UNO!", "call", faceOf(seat));
    if (kind === "caught") {
      stamp(gettext("Caught!"), "caught", faceOf(target));
      faceOf(target).animate({ rotate: ["0deg", "-14deg", "14deg", "-10deg", "10deg", "0deg"] }, 450);
    }
  }
}

/**
 * @param {View} view
 * @param {PlaceOf} placeOf
 */
export function animateDeal({ players }, placeOf) {
  if (isStill()) return;
  const cards = Math.max(3 * players.length, 14);
  for (let card = 0; card < cards; card++)
    send(byId("deck"), placeOf(card % players.length), 1, (card * DEAL_MS) / cards);
  const mine = document.querySelectorAll("#hand .card");
  for (const [place, card] of mine.entries()) {
    card.animate([{ scale: "0 1", offset: 0 }], {
      duration: 200,
      delay: (place * DEAL_MS) / 2 / mine.length,
      fill: "backwards",
    });
  }
}

/** @param {boolean} isMine the win */
export function celebrate(isMine) {
  if (isStill()) return;
  const { x, y, width, height } = byId("felt").getBoundingClientRect();
  for (let piece = 0; piece < (isMine ? 70 : 24); piece++) {
    const paper = element("i", "confetti");
    paper.dataset.color = ["red", "yellow", "green", "blue"][piece % 4];
    const across = () => x + width * Math.random();
    const [from, spin] = [across(), `${720 * (Math.random() - 0.5)}deg`];
    const fall = [at({ x: from, y }), { ...at({ x: (3 * from + across()) / 4, y: y + height - 10 }), rotate: spin }];
    const timing = { duration: 1400 + 900 * Math.random(), delay: 1200 * Math.random(), easing: "ease-in" };
    show(paper, fall, timing);
  }
}

export function stopAnimations() {
  for (const animation of document.getAnimations()) animation.cancel();
  for (const effect of document.querySelectorAll(".effect")) effect.remove();
}

/**
 * The seats that slapped, the quickest first. In a tie, whoever lost by lot comes last.
 * @param {GameEvent} lost
 */
export function slappersInOrder({ times = [], seat: loser }) {
  const seats = [...times.keys()].filter((seat) => times[seat] !== null);
  return seats.sort((one, other) => Number(times[one]) - Number(times[other]) || +(one === loser) - +(other === loser));
}

/** @param {Element} from */
function land(from) {
  for (const cover of document.querySelectorAll(".effect:is(.palm, .debt, .hush)")) cover.remove();
  const [start, end] = [centre(from), centre(byId("discard"))];
  const away = { translate: `${start.x - end.x}px ${start.y - end.y}px`, scale: 0.5, rotate: "-25deg", offset: 0 };
  byId("discard").lastElementChild?.animate([away], FLIGHT);
}

/**
 * @param {Element} from
 * @param {Element} to
 * @param {number} count
 * @param {number} delay
 */
function send(from, to, count, delay) {
  const path = [at(centre(from)), { ...at(centre(to)), scale: 0.6 }];
  for (let place = 0; place < Math.min(count, MAX_CARDS); place++) {
    show(flyingCard(), path, { ...FLIGHT, delay: delay + place * BETWEEN_CARDS_MS });
  }
}

/**
 * Each goes round its own side of the line between them, as a fan.
 * @param {Element[]} places
 */
function crossHands(...places) {
  for (const [from, to] of [places.map(centre), places.map(centre).reverse()]) {
    const aside = { x: (from.x + to.x) / 2 + (to.y - from.y) / 6, y: (from.y + to.y) / 2 - (to.x - from.x) / 6 };
    for (const lean of [-24, -8, 8, 24]) {
      const lifted = { ...at({ ...aside, x: aside.x + lean }), rotate: `${lean}deg`, scale: 1.15 };
      show(flyingCard(), [{ ...at(from), scale: 0.5 }, lifted, { ...at(to), scale: 0.5 }], {
        duration: 750,
        easing: "ease-in-out",
      });
    }
  }
}

function slash() {
  const blade = element("i", "blade");
  const middle = { ...at(centre(byId("discard"))), rotate: "-58deg" };
  blade.style.width = `${1.3 * byId("discard").offsetHeight}px`;
  show(
    blade,
    [
      { ...middle, scale: "0 1" },
      { ...middle, scale: 1 },
      { ...middle, scale: "1 0" },
    ],
    { duration: 450 },
  );
  stamp(gettext("Cut!"), "cut", byId("discard"));
}

/**
 * @param {View} view
 * @param {GameEvent} lost
 * @param {PlaceOf} placeOf
 */
function pileHands(view, lost, placeOf) {
  const [pile, size, order] = [centre(byId("discard")), byId("discard").offsetWidth, slappersInOrder(lost)];
  for (const [place, seat] of order.entries()) {
    const from = centre(placeOf(seat));
    const angle = Math.atan2(from.y - pile.y, from.x - pile.x);
    const hand = svgSymbol("palm", "#icon-slap");
    hand.dataset.tint = view.players[seat].avatar_color;
    hand.classList.toggle("last", seat === lost.seat);
    hand.style.width = hand.style.height = `${size}px`;
    const rotate = `${angle - Math.PI / 2}rad`;
    const down = {
      ...at({ x: pile.x + (Math.cos(angle) * size) / 5, y: pile.y + (Math.sin(angle) * size) / 4 }),
      rotate,
      scale: 1,
    };
    const duration = (order.length - place) * BETWEEN_HANDS_MS + HANDS_REST_MS;
    const path = [{ ...at(from), rotate, scale: 1.5 }, { ...down, offset: BETWEEN_HANDS_MS / duration }, down];
    show(hand, path, { duration, delay: place * BETWEEN_HANDS_MS });
  }
}

/**
 * @param {string} text
 * @param {string} look a class
 * @param {Element} on
 */
function stamp(text, look, on, size = 1) {
  const { x, y } = centre(on);
  const spot = at({ x: Math.max(48, Math.min(innerWidth - 48, x)), y });
  const pressed = { ...spot, scale: size, rotate: "-8deg" };
  const steps = [
    { ...spot, scale: 0.2 },
    { ...pressed, scale: 1.2 * size, offset: 0.12 },
    { ...pressed, offset: 0.22 },
  ];
  show(element("b", `stamp ${look}`, text), [...steps, { ...pressed, offset: 0.9 }, { ...pressed, scale: 0 }], {
    duration: STAMP_MS,
  });
}

/**
 * It is seen only while it moves.
 * @param {Element} node
 * @param {Keyframe[]} steps
 * @param {KeyframeAnimationOptions} timing
 */
function show(node, steps, timing) {
  node.classList.add("effect");
  node.setAttribute("aria-hidden", "true");
  document.body.append(node);
  const seen = steps.map((step) => ({ ...step, visibility: "visible" }));
  node.animate(seen, timing).onfinish = () => node.remove();
}

function flyingCard() {
  const card = drawCard("back");
  card.classList.add("flying");
  return card;
}

/** @param {number} seat */
function faceOf(seat) {
  return /** @type {Element} */ (document.querySelector(`[data-seat="${seat}"] .avatar`));
}

/** @param {Point} point */
function at({ x, y }) {
  return { translate: `${x}px ${y}px` };
}

/** @param {Element} node If it is not on show, as a seat may not be beside a TV, the felt stands for it. */
function centre(node) {
  const { x, y, width, height } = (node.getClientRects().length ? node : byId("felt")).getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}
