// A finished game on the table's own drawing. The server has replayed it; this only steps through the frames.

import { animateEvents } from "../tables/shared/animations.js";
import { cardName, drawCard, drawFace } from "../tables/shared/cards.js";
import { showPiles } from "../tables/shared/piles.js";
import { Seats } from "../tables/shared/seats.js";
import { byId, element, readBoot, setText } from "../web/dom.js";
import { gettext } from "../web/i18n.js";
import { Lifetime } from "../web/lifetime.js";
import { offerToShare } from "../web/share.js";

const STEP_MS = 1100;

const boot = readBoot();
const { frames } = boot;
const scrub = /** @type {HTMLInputElement} */ (byId("scrub"));
const links = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-move]")]);
const seats = new Seats(new Lifetime(), boot.view, null);
let current = -1;
let playing = 0;
let addressTimer = 0;

/** @param {number} wanted a move's number; 0 is the deal */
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
  setText(byId("words"), number ? frame.words : gettext("The cards are dealt."));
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
function showHands({ hands, table }) {
  const open = [...hands.entries()].filter(([seat]) => boot.view.seat === null || seat === boot.view.seat);
  const rows = open.map(([seat, hand]) => {
    const cards = element("div", "", ...hand.map((card) => element("span", "", drawCard(card))));
    cards.setAttribute("role", "img");
    cards.setAttribute("aria-label", hand.map((card) => cardName(card)).join(", ") || gettext("No cards"));
    const player = boot.view.players[seat];
    return element("li", seat === table.turn ? "acts" : "", drawFace(player), element("b", "", player.name), cards);
  });
  byId("hands").replaceChildren(...rows);
}

/** Everything that says which move this is: the slider, the link, the address, the log and the chart. */
function showPlace() {
  const address = new URL(location.href);
  address.searchParams.set("move", String(current));
  scrub.value = String(current);
  byId("move").setAttribute("value", String(current));
  byId("here").setAttribute("href", address.search);
  byId("share").dataset.url = address.href;
  offerToShare(byId("share"), gettext("Watch this game of UNO:"));
  document.querySelector(".languages [name=next]")?.setAttribute("value", address.pathname + address.search);
  setText(byId("here"), gettext("Move %(number)s of %(last)s", { number: current, last: frames.length - 1 }));
  // Safari throws after a hundred changes of address in quick succession, which one scrub can make.
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", address), 200);

  for (const link of links) link.setAttribute("aria-current", String(Number(link.dataset.move) === current));
  const line = /** @type {HTMLElement | null} */ (document.querySelector('#log-lines [aria-current="true"]'));
  if (line) byId("log-lines").scrollTop = line.offsetTop - byId("log-lines").clientHeight / 2;
  document
    .querySelector(".cursor")
    ?.setAttribute("transform", `translate(${(100 * current) / (frames.length - 1 || 1)})`);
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
for (const link of links) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    jumpTo(Number(link.dataset.move));
    byId("replay").scrollIntoView({ block: "nearest" });
  });
}
addEventListener("keydown", (event) => {
  const target = /** @type {HTMLElement} */ (event.target);
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step && !event.altKey && !event.metaKey && !target.matches("input, select")) jumpTo(current + step);
});

jumpTo(Number.parseInt(new URLSearchParams(location.search).get("move") ?? "", 10) || 0);
