// The players round the felt, clockwise from the viewer at the bottom.

import { boot, byId, element, setText, svgSymbol } from "../dom.js";
import { countCards, gettext, inSeconds } from "../i18n.js";
import { isInFuture, msToWait, offered } from "./offers.js";

const SLAP_TIMES_MS = 5000;
const day = new Intl.DateTimeFormat(document.documentElement.lang, { day: "numeric", month: "numeric" });
const short = matchMedia("(orientation: landscape) and (max-height: 520px)");

export class Seats {
  /** @type {ReturnType<typeof drawSeat>[]} */
  seats = [];
  /** @type {number[]} */
  #connected = [];
  /** @type {GameEvent | null} */
  #lastSlap = null;
  #slapTimer = 0;
  #graceTimer = 0;
  #view = boot.view;

  /** @param {((move: Move) => void) | null} onCatch null in a replay, where nobody is "you" or connected */
  constructor(onCatch) {
    this.live = onCatch !== null;
    this.onCatch = onCatch;
    short.addEventListener("change", () => this.#arrange(short.matches));
    this.reset();
  }

  /** Draws the seats of the game that `boot` has. */
  reset() {
    this.#view = boot.view;
    this.#connected = [];
    this.forgetSlap();
    this.seats = this.#view.players.map((_, seat) => drawSeat(seat, this.onCatch));
    this.#arrange(short.matches);
  }

  /** @param {number} seat */
  avatar(seat) {
    return this.seats[seat].avatar;
  }

  /** @param {number[]} seats */
  showConnected(seats) {
    this.#connected = seats;
    this.show(this.#view, []);
  }

  /**
   * @param {View} view
   * @param {GameEvent[]} events
   */
  show(view, events) {
    this.#view = view;
    for (const event of events) this.#noteSlap(event);
    for (const seat of this.seats.keys()) this.#showSeat(seat);

    // A catch's grace ends with no new view.
    const waits = offered(view, "catch").map((move) => msToWait(view, move) || Number.POSITIVE_INFINITY);
    const next = Math.min(...waits);
    clearTimeout(this.#graceTimer);
    if (Number.isFinite(next)) this.#graceTimer = setTimeout(() => this.show(this.#view, []), next + 1);
  }

  forgetSlap() {
    clearTimeout(this.#slapTimer);
    this.#lastSlap = null;
  }

  /** @param {GameEvent} event */
  #noteSlap(event) {
    if (event.kind === "slap_opened") this.forgetSlap();
    if (event.kind !== "slap_lost") return;
    this.#lastSlap = event;
    if (!this.live) return;
    clearTimeout(this.#slapTimer);
    this.#slapTimer = setTimeout(() => {
      this.forgetSlap();
      this.show(this.#view, []);
    }, SLAP_TIMES_MS);
  }

  /** @param {number} seat */
  #showSeat(seat) {
    const view = this.#view;
    const player = view.players[seat];
    const { root, count, dot, score, flag, status, catcher } = this.seats[seat];
    this.#showName(seat);
    const connected = this.#connected.includes(seat);
    const onTurn = view.turn === seat && view.status === "playing";
    root.classList.toggle("on-turn", onTurn);
    root.classList.toggle("resigned", player.resigned);
    root.classList.toggle("away", player.away);
    count.classList.toggle("last", player.cards === 1);
    count.hidden = player.resigned;
    dot.classList.toggle("connected", connected);
    setText(count, String(player.cards));

    const words = [player.resigned ? gettext("resigned") : countCards(player.cards)];
    if (player.bot) words.push(gettext("bot"));
    else if (this.live) words.push(connected ? gettext("connected") : gettext("not connected"));
    const points = this.live ? view.series?.scores?.[player.name] : undefined;
    score.hidden = points === undefined;
    setText(score, `★${points}`);
    if (points !== undefined) words.push(gettext("%(count)s in the series", { count: points }));
    if (onTurn) words.push(gettext("on turn"));
    setText(status, words.join(", "));

    setText(flag, this.#flag(seat));
    flag.hidden = !flag.textContent;
    flag.classList.toggle("bad", this.#lastSlap?.seat === seat);

    const wait = msToWait(view, { do: "catch", target: seat });
    catcher.hidden = wait === null;
    catcher.setAttribute("aria-disabled", String(wait !== 0));
  }

  /** @param {number} seat */
  #showName(seat) {
    const player = this.#view.players[seat];
    const { face, name, dot, catcher } = this.seats[seat];
    if (name.title === player.name && dot.hidden === (player.bot || !this.live)) return;
    face.replaceChildren(player.bot ? svgSymbol("icon", "#icon-bot") : [...player.name][0].toUpperCase());
    dot.hidden = player.bot || !this.live;
    name.title = player.name;
    setText(name, this.live && seat === this.#view.seat ? gettext("You") : player.name);
    catcher.setAttribute("aria-label", `${gettext("Catch!")} ${player.name}`);
  }

  /** @param {number} seat */
  #flag(seat) {
    const player = this.#view.players[seat];
    if (player.resigned) return "";
    if (player.slapped) return gettext("Slapped");
    if (this.#lastSlap) {
      const ms = this.#lastSlap.times?.[seat];
      const time = typeof ms === "number" ? inSeconds(ms) : gettext("Missed");
      if (this.#lastSlap.seat !== seat) return time;
      return `${this.#lastSlap.lot ? gettext("By lot") : time} +1`;
    }
    if (player.away) return gettext("Away");
    const back = player.vacation_until;
    if (back && isInFuture(back)) return gettext("Back %(date)s", { date: day.format(new Date(back)) });
    return player.cards === 1 && !player.exposed && this.#view.status === "playing" ? "UNO!" : "";
  }

  /** @param {boolean} short whether the felt has room for only one seat at each side */
  #arrange(short) {
    const first = this.#view.seat ?? 0;
    const [mine, ...others] = this.seats.map((_, place) => this.seats[(first + place) % this.seats.length].root);
    const side = Math.min(short ? 1 : 2, Math.floor((others.length + 1) / 3));
    byId("my-seat").replaceChildren(mine);
    byId("seats-left").replaceChildren(...others.slice(0, side));
    byId("seats-top").replaceChildren(...others.slice(side, others.length - side));
    byId("seats-right").replaceChildren(...others.slice(others.length - side));
  }
}

/**
 * @param {number} seat
 * @param {((move: Move) => void) | null} onCatch
 */
function drawSeat(seat, onCatch) {
  const face = element("span", "face");
  const count = element("span", "count");
  const dot = element("span", "dot");
  const score = element("span", "score");
  const avatar = element("div", "avatar", face, count, dot, score);
  const flag = element("span", "flag");
  const status = element("span", "visually-hidden");
  const catcher = element("button", "catch", gettext("Catch!"));
  const name = element("span", "name");
  const root = element("div", "seat", avatar, name, status, flag, catcher);
  avatar.setAttribute("aria-hidden", "true");
  root.dataset.seat = String(seat);
  root.style.setProperty("--seat", String(seat));
  catcher.addEventListener("click", () => onCatch?.({ do: "catch", target: seat }));
  return { root, avatar, face, name, count, dot, score, flag, status, catcher };
}
