// Making a plan. Every tap is sent at once, so there is nothing to save and nothing to lose.

import { byId, setText } from "../../web/dom.js";
import { gettext } from "../../web/i18n.js";
import { local } from "../../web/storage.js";
import { guardLonger } from "../shared/second-taps.js";

/** @import { Context } from "./main.js" */
/** @import { Chooser } from "./chooser.js" */

export class Planner {
  isOpen = false;
  /** @type {PlanEntry[]} The view's, or what has been sent since. */
  entries = [];
  #view;
  #unanswered = 0;
  #callMe = /** @type {HTMLInputElement} */ (byId("plan-call-me"));

  /**
   * @param {Context} context
   * @param {Chooser} chooser
   * @param {() => void} onChange
   */
  constructor({ lifetime, socket, boot, overlays }, chooser, onChange) {
    this.#view = boot.view;
    this.overlays = overlays;
    this.socket = socket;
    this.chooser = chooser;
    this.onChange = onChange;
    this.#callMe.checked = local.get("call-me", false);
    lifetime.on(this.#callMe, "change", () => {
      local.set("call-me", this.#callMe.checked);
      this.#send(this.entries);
    });
    lifetime.on(byId("plan-fill"), "click", () => this.#fill());
    lifetime.on(byId("plan-rest"), "click", () => this.#fill());
    lifetime.on(byId("plan-clear"), "click", () => this.#send([]));
    lifetime.on(byId("plan-open"), "click", () => this.open(!this.isOpen));
    lifetime.on(byId("plan-done"), "click", () => this.open(false));
  }

  /** @param {View} view */
  follow(view) {
    this.#view = view;
    if (!this.#unanswered) {
      this.entries = view.plan?.moves ?? [];
      if (view.plan) this.#callMe.checked = view.plan.call_me ?? false;
    }
    if (this.isOpen && !this.#mayPlan()) this.open(false);
    this.#show();
  }

  /** @param {boolean} open */
  open(open) {
    if (open === this.isOpen) return;
    if (byId("planner").contains(document.activeElement)) byId("plan-open").focus();
    if (open) this.overlays.openSheet();
    this.overlays.toast("");
    this.isOpen = open;
    this.chooser.close();
    this.#show();
  }

  /**
   * Off turn a card can do nothing else, so tapping it begins a plan. A chance to cut comes before either.
   * @param {string} card
   */
  wants(card) {
    const { why_not, legal } = this.#view;
    if (!this.#mayPlan() || legal.some((move) => move.do === "cut" && move.card === card)) return false;
    const isIdle = ["not_your_turn", "slap_open"].includes(why_not[card]);
    return this.isOpen || (isIdle && this.#view.window?.kind !== "slap");
  }

  /**
   * @param {string} card
   * @param {boolean} planned whether this copy has a number, which a tap takes away
   */
  tap(card, planned) {
    const wasOpen = this.isOpen;
    this.open(true);
    this.chooser.close();
    if (planned) {
      const last = this.entries.findLastIndex((entry) => entry.card === card);
      if (wasOpen) this.#send(this.entries.filter((_, place) => place !== last));
      return;
    }
    const free = this.#unplanned().filter((other) => other === card).length;
    const ways = this.#view.plannable.filter((way) => way.card === card && (way.count ?? 1) <= free);
    const add = (/** @type {PlanEntry} */ entry) => this.#send([...this.entries, entry]);
    const plays = ways.map((way) => /** @type {Move} */ ({ do: "play", ...way }));
    if (ways.length > 1) this.chooser.open(this.#view, plays, (play) => add(ways[plays.indexOf(play)]));
    else if (ways.length) add(ways[0]);
  }

  /** A stand-in follows no plan. */
  #mayPlan() {
    return this.#view.plannable.length > 0 && !this.#view.players[this.#view.seat ?? 0].away;
  }

  #unplanned() {
    const left = [...this.#view.hand];
    for (const { card, count } of this.entries) {
      for (let copy = 0; copy < (count ?? 1) && left.includes(card); copy++) left.splice(left.indexOf(card), 1);
    }
    return left;
  }

  async #fill() {
    const answer = await this.#send(this.entries, true);
    if (answer.type === "ack" && !this.isOpen)
      this.overlays.toast(gettext("Planned. While you are gone, the first card that fits is played."));
  }

  /**
   * @param {PlanEntry[]} moves
   * @param {boolean} fill
   */
  async #send(moves, fill = false) {
    this.entries = moves;
    this.#unanswered++;
    this.#show();
    const plan = { moves, fill, call_me: this.#callMe.checked, seen: this.#view.version };
    const before = this.#view;
    const answer = await this.socket.send("plan", plan);
    this.#unanswered--;
    if (fill) guardLonger(); // its button gives way to another only now
    if (answer.message) this.overlays.toast(answer.message);
    // A plan that was sent again has had its effect already, so no further view comes for it.
    if (answer.message || this.#view !== before) this.follow(this.#view);
    return answer;
  }

  #show() {
    const isWhole = !this.#unplanned().length;
    byId("table").classList.toggle("planning", this.isOpen);
    byId("plan-bar").hidden = !this.#mayPlan();
    byId("planner").hidden = !this.isOpen;
    if (isWhole && document.activeElement?.matches("#plan-fill, #plan-rest")) byId("plan-open").focus();
    byId("plan-fill").hidden = byId("plan-rest").hidden = isWhole;
    byId("plan-clear").hidden = !this.entries.length;
    setText(byId("plan-fill"), this.entries.length ? gettext("Plan the rest") : gettext("Plan for me"));
    setText(byId("plan-open"), this.entries.length ? gettext("Change plan") : gettext("My order"));
    byId("plan-open").setAttribute("aria-expanded", String(this.isOpen));
    this.onChange();
  }
}
