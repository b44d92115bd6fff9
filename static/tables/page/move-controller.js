// From a tap to a move on the socket: choosing, holding it through a cut window, and the armed UNO.

import { byId } from "../../web/dom.js";
import { gettext } from "../../web/i18n.js";
import { local, seatKey, session } from "../../web/storage.js";
import { isOver, landsACard, msToWait, offered, waysToPlay } from "../shared/offers.js";
import { guard, guardLonger, stopGuarding } from "../shared/second-taps.js";
import { Chooser } from "./chooser.js";

/** @import { Context } from "./main.js" */

// The window's end comes as a new view. This long after it is due, a held tap goes without one.
const HOLD_MARGIN_MS = 150;

export class MoveController {
  /** @type {Move | null} A tap that waits for the cut window to close. */
  held = null;
  #holdTimer = 0;
  /** @type {Move | null} A tap that waits for a second one, if the player has asked for that. */
  unconfirmed = null;
  /** @type {Move | null} A move that the server has yet to answer. */
  #sent = null;
  #armedKey;
  #armed;

  /**
   * @param {Context} context
   * @param {() => void} onChange
   */
  constructor(context, onChange) {
    const { lifetime, socket, boot, overlays } = context;
    this.lifetime = lifetime;
    this.overlays = overlays;
    this.refusals = boot.refusals;
    this.view = boot.view;
    this.socket = socket;
    this.onChange = onChange;
    this.chooser = new Chooser(context, onChange);
    this.#armedKey = seatKey(boot.view, "armed");
    this.#armed = session.get(this.#armedKey, false);
    const confirming = /** @type {HTMLInputElement | null} */ (document.getElementById("confirm-moves"));
    if (!confirming) return;
    confirming.checked = local.get("confirm-moves", false);
    lifetime.on(confirming, "change", () => local.set("confirm-moves", confirming.checked));
  }

  /** Goes on waiting for the moves that were sent before a reload. */
  resume() {
    for (const [move, answer] of this.socket.resume("move")) {
      const shown = this.#toastRefusal(answer);
      if (move.card || ["draw", "pass", "challenge"].includes(move.do)) this.#await(move, shown);
    }
  }

  /**
   * @param {View} view
   * @param {GameEvent[]} events
   * @param {boolean} planning
   */
  follow(view, events, planning) {
    this.view = view;
    const landed = events.findLast(landsACard);
    const stands = (/** @type {Move} */ move) => !landed && msToWait(view, move) !== null;
    if (this.held && !stands(this.held)) {
      this.#hold(null);
      this.#sayWhoWasFirst(landed);
    }
    if (this.unconfirmed && !stands(this.unconfirmed)) this.unconfirmed = null;
    // A choice for the plan holds for as long as its card does.
    const isHeld = (/** @type {Move} */ move) => view.hand.includes(move.card ?? "");
    if (!this.chooser.moves.every(planning ? isHeld : stands)) {
      this.chooser.close();
      this.#sayWhoWasFirst(landed);
    }
    this.chooser.relabel(view);
    if (this.held) this.#make(this.held);
    if (this.#armed && offered(view, "uno").length) this.uno();
    this.#showUno();
  }

  /** The move that the player has made and the table does not show yet. */
  get pending() {
    return this.held ?? this.#sent;
  }

  /** @param {string} card */
  tap(card) {
    const again = (this.held ?? this.chooser.moves[0])?.card === card;
    const asked = this.unconfirmed;
    this.cancel();
    if (again && waysToPlay(this.view, card).length > 1) return;
    // A last card wins before any swap, so there is nothing to ask.
    const ways = waysToPlay(this.view, card).filter(
      (move) => move.swap === undefined || (move.count ?? 1) < this.view.hand.length,
    );
    if (ways.length > 1 || ways[0]?.swap !== undefined) this.chooser.open(this.view, ways, (move) => this.#make(move));
    else if (ways.length) this.#confirm(ways[0], asked);
    else this.#sayWhyNot(this.view.why_not[card]);
  }

  draw() {
    const [draw] = offered(this.view, "draw");
    const asked = this.unconfirmed;
    this.cancel();
    if (draw) this.#confirm(draw, asked);
    else if (this.view.lesson) this.#sayWhyNot(undefined);
    else if (offered(this.view, "play").length)
      this.overlays.toast(this.refusals[this.view.drawn ? "must_play_drawn" : "must_play"]);
    else if (this.view.hand.length) this.#sayWhyNot(Object.values(this.view.why_not)[0]);
  }

  /** @param {"pass" | "challenge"} verb */
  choose(verb) {
    const [move] = offered(this.view, verb);
    const asked = this.unconfirmed;
    this.cancel();
    if (move) this.#confirm(move, asked);
  }

  /** Calls UNO if there is one to call, and otherwise arms the call for the next play. */
  uno() {
    const [call] = offered(this.view, "uno");
    this.#armed = !call && !this.#armed;
    if (call) this.sendNow(call);
    this.#showUno();
  }

  cancel() {
    this.overlays.toast("");
    this.unconfirmed = null;
    this.#hold(null);
    this.chooser.close();
  }

  /**
   * Sends a move that needs no turn.
   * @param {Move} move
   */
  sendNow(move) {
    guard();
    return this.#toastRefusal(this.socket.send("move", { ...move, seen: this.view.version }));
  }

  /** @param {Promise<Answer>} answering */
  async #toastRefusal(answering) {
    const answer = await answering;
    guardLonger();
    if (answer.message) this.overlays.toast(answer.message);
    return answer;
  }

  /**
   * @param {Move} move
   * @param {Move | null} asked the one that the last tap was for
   */
  #confirm(move, asked) {
    if (!local.get("confirm-moves", false) || (asked?.card === move.card && (move.card || asked?.do === move.do)))
      return this.#make(move);
    this.unconfirmed = move;
    stopGuarding(); // this time a second tap is wanted
    const again = move.do === "draw" ? gettext("Tap again to draw.") : gettext("Tap again to confirm.");
    this.overlays.toast(move.card ? gettext("Tap it again to play it.") : again);
    this.onChange();
  }

  /** @param {Move} move */
  #make(move) {
    if (this.#sent) {
      if (this.#sent.card !== move.card) this.overlays.toast(gettext("Your last move is still on its way."));
      return this.#hold(null);
    }
    const wait = msToWait(this.view, move);
    this.#hold(wait ? move : null);
    if (wait) this.#holdTimer = this.lifetime.setTimeout(() => this.#make(move), wait + HOLD_MARGIN_MS);
    else this.#send(move);
  }

  /** @param {Move} move */
  #send(move) {
    const uno = this.#armed && Boolean(move.card);
    if (uno) this.#armed = false;
    this.#showUno();
    this.#await({ ...move, uno }, this.sendNow({ ...move, uno }));
  }

  /**
   * @param {Move} move
   * @param {Promise<Answer>} answering
   */
  async #await(move, answering) {
    this.#sent = move;
    this.onChange();
    const answer = await answering;
    this.#sent = null;
    this.onChange();
    if (answer.type === "refused" && move.uno) this.#armed = true;
    this.#showUno();
  }

  /** @param {Move | null} move */
  #hold(move) {
    clearTimeout(this.#holdTimer);
    this.held = move;
    this.onChange();
  }

  /** @param {string | undefined} objection of the rules. They have none when something else stops the player. */
  #sayWhyNot(objection) {
    const standstill = this.view.status === "paused" ? "paused" : this.view.lesson ? "lesson" : "replaced";
    this.overlays.toast(this.refusals[objection ?? (isOver(this.view) ? "game_over" : standstill)]);
  }

  /** @param {GameEvent | undefined} landed */
  #sayWhoWasFirst(landed) {
    if (landed?.seat === undefined || landed.seat === this.view.seat) return;
    this.overlays.toast(gettext("Too late: %(name)s was first.", { name: this.view.players[landed.seat].name }));
  }

  #showUno() {
    if (this.view.seat === null) return;
    session.set(this.#armedKey, this.#armed);
    const button = byId("uno");
    button.setAttribute("aria-pressed", String(this.#armed));
    button.classList.toggle("urgent", offered(this.view, "uno").length > 0);
    button.classList.toggle("awake", this.#armed || mayComeToOneCard(this.view));
    button.hidden = !this.view.hand.length || this.view.winner !== null;
  }
}

/**
 * It only lights the button, which works asleep too. Two cards count off turn as well, for the sake of a cut.
 * @param {View} view
 */
function mayComeToOneCard(view) {
  const left = (/** @type {Move} */ { swap, count = 1 }) =>
    swap === undefined ? view.hand.length - count : view.players[swap].cards;
  const plays = [...offered(view, "play"), ...offered(view, "cut")];
  return view.hand.length === 2 || offered(view, "uno").length > 0 || plays.some((play) => left(play) === 1);
}
