// A finished game on the table's own drawing. The server has replayed it; this only steps through the frames.

import { animateEvents } from "../tables/shared/animations.js";
import { cardName, drawCard, drawFace } from "../tables/shared/cards.js";
import { showPiles } from "../tables/shared/piles.js";
import { Seats } from "../tables/shared/seats.js";
import { partnersOf } from "../tables/shared/teams.js";
import { byId, element, readBoot, setText } from "../web/dom.js";
import { gettext } from "../web/i18n.js";
import { Lifetime } from "../web/lifetime.js";
import { pointAtWhatsApp } from "../web/share.js";

const STEP_MS = 1100;

const boot = readBoot();
const { frames } = boot;
const scrub = /** @type {HTMLInputElement} */ (byId("scrub"));
const timeline = byId("timeline");
const steps = [...timeline.querySelectorAll("a")];
const seats = new Seats(new Lifetime(), boot.view, null);
let current = -1;
let playing = 0;
let addressTimer = 0;

/** @param {number} wanted a step of the timeline; 0 is the deal */
function goTo(wanted) {
  const number = Math.max(0, Math.min(frames.length - 1, wanted));
  const frame = frames[number];
  const view = viewOf(frame);
  seats.forgetSlap();
  seats.show(view, frame.events);
  showPiles(view, frame.events, frame.under);
  if (number === current + 1) animateEvents(view, frame.events, (seat) => seats.avatar(seat));
  current = number;

  showHands(frame);
  setText(byId("words"), frame.words);
  showPlace();
  if (number === frames.length - 1) play(false);
}

/**
 * @param {Frame} frame
 * @returns {View}
 */
function viewOf({ table, hands, exposed, resigned, slapped }) {
  const players = boot.view.players.map((player, seat) => ({
    ...player,
    cards: hands[seat].length,
    exposed: exposed.includes(seat),
    resigned: resigned.includes(seat),
    slapped: slapped.includes(seat),
    away: false,
    vacation_until: null,
  }));
  return { ...boot.view, ...table, players, status: table.winner === null ? "playing" : "finished" };
}

/** @param {Frame} frame */
function showHands({ hands, table, resigned }) {
  const { seat: viewer, rules } = boot.view;
  const partners = rules.open_partners && !resigned.includes(viewer ?? -1) ? partnersOf(boot.view) : [];
  const open = [...hands.entries()].filter(([seat]) => viewer === null || seat === viewer || partners.includes(seat));
  const rows = open.map(([seat, hand]) => {
    const cards = element("div", "", ...hand.map((card) => element("span", "", drawCard(card))));
    if (hand.length) {
      cards.setAttribute("role", "img");
      cards.setAttribute("aria-label", hand.map((card) => cardName(card)).join(", "));
    } else {
      cards.append(resigned.includes(seat) ? gettext("Resigned") : gettext("No cards"));
    }
    const player = boot.view.players[seat];
    return element("li", seat === table.turn ? "acts" : "", drawFace(player), element("b", "", player.name), cards);
  });
  byId("hands").replaceChildren(...rows);
}

/** Everything that says which step this is: the slider, the timeline and the charts. */
function showPlace() {
  scrub.value = String(current);
  for (const [number, step] of steps.entries()) {
    step.setAttribute("aria-current", String(number === current));
    step.tabIndex = number === current ? 0 : -1;
  }
  const step = steps[current];
  if (timeline.contains(document.activeElement)) step.focus({ preventScroll: true });
  timeline.scrollLeft = step.offsetLeft - (timeline.clientWidth - step.offsetWidth) / 2;
  for (const cursor of document.querySelectorAll(".cursor")) {
    cursor.setAttribute("transform", `translate(${(100 * current) / (steps.length - 1 || 1)})`);
  }
  linkTo(step.dataset.move ?? "0");
}

/** @param {string} move its number in the game's log, which the address and every link to this page then name */
function linkTo(move) {
  const address = withMove(location.href, move);
  for (const link of byId("viewpoint").querySelectorAll("a")) link.href = withMove(link.href, move).href;
  document.querySelector(".languages [name=next]")?.setAttribute("value", address.pathname + address.search);
  // Safari throws after a hundred changes of address in quick succession, which one scrub can make.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", address), 200);

  const shared = new URL(address);
  shared.searchParams.delete("from"); // the reader's own search
  byId("match-link").setAttribute("value", shared.href);
  const share = byId("share-match-link");
  share.dataset.url = shared.href;
  pointAtWhatsApp(share, share.dataset.shares ?? "");
}

/**
 * @param {string} href
 * @param {string} move
 */
function withMove(href, move) {
  const address = new URL(href);
  address.searchParams.set("move", move);
  return address;
}

/** @param {number} move */
function stepOf(move) {
  const found = steps.findIndex((step) => step.dataset.moves?.split(" ").includes(String(move)));
  return found < 0 ? move : found; // a move that the game does not have is before its start or after its end
}

/** @param {boolean} on */
function play(on) {
  clearInterval(playing);
  if (on && current === frames.length - 1) goTo(0);
  playing = on ? setInterval(() => goTo(current + 1), STEP_MS) : 0;
  setText(byId("play"), on ? gettext("Stop") : gettext("Watch"));
}

/** @param {number} number */
function jumpTo(number) {
  play(false);
  goTo(number);
}

byId("play").addEventListener("click", () => play(!playing));
byId("previous").addEventListener("click", () => jumpTo(current - 1));
byId("next").addEventListener("click", () => jumpTo(current + 1));
scrub.addEventListener("input", () => jumpTo(scrub.valueAsNumber));
for (const link of document.querySelectorAll("a[data-move]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    jumpTo(stepOf(Number(link.getAttribute("data-move"))));
    byId("replay").scrollIntoView({ block: "nearest" });
  });
}
addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step && !event.altKey && !event.metaKey && !target.matches("input, select")) jumpTo(current + step);
});

jumpTo(stepOf(Number.parseInt(new URLSearchParams(location.search).get("move") ?? "", 10) || 0));
