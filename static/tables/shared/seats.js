// The players round the felt, clockwise from the viewer at the bottom.

import { byId, element, setText, svgSymbol } from "../../web/dom.js";
import { countCards, gettext, inPlainSeconds, inSeconds } from "../../web/i18n.js";
import { drawFace } from "./cards.js";
import { isInFuture, msToWait, offered } from "./offers.js";
import { letterOf, partnersOf } from "./teams.js";

const SLAP_TIMES_MS = 5000;
const BUBBLE_MS = 3200;
const MAX_IN_A_FAN = 12;
const MAX_AT_A_SIDE = 2;
const day = new Intl.DateTimeFormat(document.documentElement.lang, { day: "numeric", month: "numeric" });

export class Seats {
  /** @type {number[]} */
  #connected = [];
  /** @type {GameEvent | null} */
  #lastSlap = null;
  #slapTimer = 0;
  #graceTimer = 0;
  #view;

  /**
   * @param {Lifetime} lifetime
   * @param {View} view
   * @param {((move: Move) => void) | null} onCatch null in a replay, where nobody is "you" or connected
   */
  constructor(lifetime, view, onCatch) {
    this.lifetime = lifetime;
    this.live = onCatch !== null;
    this.#view = view;
    this.partners = this.live ? partnersOf(view) : [];
    this.seats = view.players.map((_, seat) => drawSeat(seat));
    for (const seat of this.seats.keys()) this.#markTeam(seat);
    for (const [target, { catcher }] of this.seats.entries()) {
      lifetime.on(catcher, "click", () => onCatch?.({ do: "catch", target }));
    }
    this.#arrange();
  }

  /** @param {number} seat */
  avatar(seat) {
    return this.seats[seat].avatar;
  }

  /**
   * A reaction, for a moment.
   * @param {number} seat
   * @param {string} text
   */
  showBubble(seat, text) {
    const { root } = this.seats[seat];
    const bubble = element("span", [...text].length === 1 ? "bubble emoji" : "bubble", text);
    bubble.setAttribute("aria-hidden", "true");
    root.querySelector(".bubble")?.remove();
    root.append(bubble);
    const middle = root.getBoundingClientRect().x + root.offsetWidth / 2;
    const half = bubble.offsetWidth / 2 + 4;
    bubble.style.setProperty("--nudge", `${Math.max(half, Math.min(innerWidth - half, middle)) - middle}px`);
    this.lifetime.setTimeout(() => bubble.remove(), BUBBLE_MS);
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
    if (Number.isFinite(next)) this.#graceTimer = this.lifetime.setTimeout(() => this.show(this.#view, []), next + 1);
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
    this.#slapTimer = this.lifetime.setTimeout(() => {
      this.forgetSlap();
      this.show(this.#view, []);
    }, SLAP_TIMES_MS);
  }

  /** @param {number} seat */
  #showSeat(seat) {
    const view = this.#view;
    const player = view.players[seat];
    const { root, fan, count, dot, score, headStart, flag, status, catcher } = this.seats[seat];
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
    showFan(fan, player.resigned ? 0 : player.cards);

    const words = [player.resigned ? gettext("resigned") : countCards(player.cards)];
    if (this.partners.includes(seat)) words.unshift(gettext("your partner"));
    else if (player.team !== null) words.unshift(gettext("team %(letter)s", { letter: letterOf(player.team) }));
    if (player.bot) words.push(gettext("bot"));
    else if (this.live) words.push(connected ? gettext("connected") : gettext("not connected"));
    const points = this.live ? player.score : undefined;
    score.hidden = points === undefined;
    setText(score, `★${points}`);
    if (points !== undefined) words.push(gettext("%(count)s in the series", { count: points }));
    headStart.hidden = !player.head_start_ms;
    if (player.head_start_ms) {
      setText(headStart.lastElementChild ?? headStart, `−${inPlainSeconds(player.head_start_ms)}`);
      words.push(gettext("a head start of %(time)s on the slap", { time: inPlainSeconds(player.head_start_ms) }));
    }
    if (onTurn) words.push(gettext("on turn"));
    setText(status, words.join(", "));

    const news = this.#flag(seat);
    setText(flag, news || (player.resigned ? "" : this.#partnersFlag(seat)));
    flag.classList.toggle("usual", !news);
    flag.hidden = !flag.textContent;
    flag.classList.toggle("bad", this.#lastSlap?.seat === seat);

    const wait = msToWait(view, { do: "catch", target: seat });
    catcher.hidden = wait === null;
    catcher.setAttribute("aria-disabled", String(wait !== 0));
  }

  /**
   * A partner has a heart and a frame. The others have their team's letter, unless they are all of the one other team.
   * @param {number} seat
   */
  #markTeam(seat) {
    const { players, rules, seat: mine } = this.#view;
    const { team } = players[seat];
    const { root, avatar } = this.seats[seat];
    if (this.partners.includes(seat)) {
      root.classList.add("partner");
      avatar.append(element("span", "team", svgSymbol("icon", "#icon-partner")));
    } else if (team !== null && (!this.partners.length || (rules.teams > 2 && seat !== mine))) {
      avatar.append(element("span", "team", letterOf(team)));
    }
  }

  /** @param {number} seat */
  #showName(seat) {
    const player = this.#view.players[seat];
    const { face, name, dot, catcher } = this.seats[seat];
    const who = [player.name, player.avatar, player.avatar_color, player.bot].join();
    if (face.dataset.who === who) return;
    face.dataset.who = who;
    face.replaceChildren(drawFace(player), ...(player.bot ? [svgSymbol("icon robot", "#icon-bot")] : []));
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

  /** @param {number} seat */
  #partnersFlag(seat) {
    if (!this.partners.includes(seat)) return "";
    return this.partners.length > 1 ? gettext("Your team") : gettext("Partner");
  }

  #arrange() {
    const first = this.#view.seat ?? 0;
    const [mine, ...others] = this.seats.map((_, place) => this.seats[(first + place) % this.seats.length].root);
    const side = Math.min(MAX_AT_A_SIDE, Math.floor((others.length + 1) / 3));
    byId("my-seat").replaceChildren(mine);
    byId("seats-left").replaceChildren(...others.slice(0, side));
    byId("seats-top").replaceChildren(...others.slice(side, others.length - side));
    byId("seats-right").replaceChildren(...others.slice(others.length - side));
  }
}

/**
 * @param {HTMLElement} fan
 * @param {number} cards
 */
function showFan(fan, cards) {
  const shown = Math.min(cards, MAX_IN_A_FAN);
  if (fan.children.length === shown) return;
  fan.replaceChildren(...Array.from({ length: shown }, () => element("i", "")));
  const step = Math.min(15, 92 / shown);
  for (const [place, card] of [...fan.querySelectorAll("i")].entries()) {
    card.style.rotate = `${(place - (shown - 1) / 2) * step}deg`;
  }
}

/** @param {number} seat */
function drawSeat(seat) {
  const face = element("span", "portrait");
  const fan = element("span", "backs");
  const count = element("span", "count");
  const dot = element("span", "dot");
  const score = element("span", "score");
  const headStart = element("span", "head-start", svgSymbol("icon", "#icon-slap"), element("span", ""));
  const avatar = element("div", "avatar", face, fan, count, dot, score, headStart);
  const flag = element("span", "flag");
  const status = element("span", "visually-hidden");
  const catcher = element("button", "catch", gettext("Catch!"));
  const name = element("span", "name");
  const root = element("div", "seat", avatar, name, status, flag, catcher);
  avatar.setAttribute("aria-hidden", "true");
  root.dataset.seat = String(seat);
  return { root, avatar, face, fan, name, count, dot, score, headStart, flag, status, catcher };
}
