// "Play for me while I am away": a plan and the standing orders. Every tap is sent at once, so there is nothing to save.

import { byId, setText } from "../../web/dom.js";
import { gettext } from "../../web/i18n.js";

/** @import { Context } from "./main.js" */
/** @import { Chooser } from "./chooser.js" */

export class Planner {
  /** @type {PlanEntry[]} The view's, or what has been sent since. */
  entries = [];
  #view;
  #unanswered = 0;
  #handBack = /** @type {HTMLInputElement} */ (byId("plan-hand-back"));
  #orders = /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll("[data-order]")]);

  /**
   * @param {Context} context
   * @param {Chooser} chooser
   * @param {() => void} onChange
   * @param {() => void} onTurnedOff
   */
  constructor({ lifetime, socket, boot, overlays }, chooser, onChange, onTurnedOff) {
    this.#view = boot.view;
    this.overlays = overlays;
    this.socket = socket;
    this.chooser = chooser;
    this.onChange = onChange;
    this.#handBack.checked = true;
    this.#showOrders(boot.view.orders);
    lifetime.on(this.#handBack, "change", () => this.#send(this.entries));
    for (const box of this.#orders) lifetime.on(box, "change", () => this.#order({ [box.name]: box.checked }));
    lifetime.on(byId("plan-on"), "click", () => this.#turnOn({ cut: true }));
    // A no to being played for is a no to being cut for, which a seat begins with.
    lifetime.on(byId("plan-offer").querySelector("[data-declines]"), "click", () => this.#order({ cut: false }));
    lifetime.on(byId("plan-rest"), "click", () =>
      this.#view.plan ? this.#send(this.entries, true) : this.#turnOn({}),
    );
    lifetime.on(byId("plan-clear"), "click", () => this.#send([]));
    lifetime.on(byId("plan-off"), "click", () => {
      onTurnedOff();
      this.#turnOff();
    });
    lifetime.on(overlays, "sheet", () => chooser.moves.length && chooser.close());
  }

  get isOpen() {
    return this.overlays.sheet === "planner";
  }

  /** @param {View} view */
  follow(view) {
    // A change of orders brings no view, so one that was here before it is out of date.
    if (view !== this.#view && !this.#unanswered) this.#showOrders(view.orders);
    this.#view = view;
    if (!this.#unanswered) {
      this.entries = view.plan?.moves ?? [];
      if (view.plan) this.#handBack.checked = view.plan.hand_back ?? false;
    }
    if (this.isOpen && !mayPlan(view)) this.overlays.openSheet();
    this.#show();
  }

  /**
   * A chance to cut comes before the plan.
   * @param {string} card
   */
  wants(card) {
    return this.isOpen && !this.#view.legal.some((move) => move.do === "cut" && move.card === card);
  }

  /**
   * @param {string} card
   * @param {boolean} planned whether this copy has a number, which a tap takes away
   */
  tap(card, planned) {
    this.chooser.close();
    if (planned) {
      const last = this.entries.findLastIndex((entry) => entry.card === card);
      return this.#send(this.entries.filter((_, place) => place !== last));
    }
    const free = this.#unplanned().filter((other) => other === card).length;
    const ways = this.#view.plannable.filter((way) => way.card === card && (way.count ?? 1) <= free);
    const add = (/** @type {PlanEntry} */ entry) => this.#send([...this.entries, entry]);
    const plays = ways.map((way) => /** @type {Move} */ ({ do: "play", ...way }));
    if (ways.length > 1) this.chooser.open(this.#view, plays, (play) => add(ways[plays.indexOf(play)]));
    else if (ways.length) add(ways[0]);
  }

  /** @param {Record<string, boolean>} orders that come with it, unless the player had switched them all off */
  async #turnOn(orders) {
    const allOff = this.#orders.every(({ checked }) => !checked);
    this.#order(allOff ? { cut: true, forced: true, uno: true } : orders);
    const answer = await this.#send([], true);
    if (answer.type === "ack" && !this.isOpen)
      this.overlays.toast(gettext("Done. While you are away, the first card that fits is played."));
  }

  async #turnOff() {
    this.overlays.openSheet();
    const answers = await Promise.all([this.#send([]), this.#order({ cut: false, forced: false, uno: false })]);
    if (answers.every(({ type }) => type === "ack"))
      this.overlays.toast(gettext("Turned off. You can turn it on again in the menu."));
  }

  #unplanned() {
    const left = [...this.#view.hand];
    for (const { card, count } of this.entries) {
      for (let copy = 0; copy < (count ?? 1) && left.includes(card); copy++) left.splice(left.indexOf(card), 1);
    }
    return left;
  }

  /**
   * @param {PlanEntry[]} moves none, with no `fill`, ends the plan
   * @param {boolean} fill
   */
  #send(moves, fill = false) {
    this.entries = moves;
    const plan = { moves, fill, refill: true, hand_back: this.#handBack.checked, seen: this.#view.version };
    return this.#await(this.socket.send("plan", plan));
  }

  /** @param {Record<string, boolean>} orders */
  async #order(orders) {
    this.#showOrders(orders);
    const answer = await this.#await(this.socket.send("orders", orders));
    if (answer.type === "refused") this.#showOrders(this.#view.orders);
    return answer;
  }

  /** @param {Partial<View["orders"]>} orders */
  #showOrders(orders) {
    for (const box of this.#orders) box.checked = orders?.[/** @type {"cut"} */ (box.name)] ?? box.checked;
  }

  /** @param {Promise<Answer>} answering */
  async #await(answering) {
    const before = this.#view;
    this.#unanswered++;
    this.#show();
    const answer = await answering;
    this.#unanswered--;
    if (answer.message) this.overlays.toast(answer.message);
    // What was sent again has had its effect already, so no further view comes for it.
    if (answer.message || this.#view !== before) this.follow(this.#view);
    return answer;
  }

  #show() {
    byId("plan-menu").hidden = !mayPlan(this.#view);
    setText(byId("plan-rest"), this.#view.plan ? gettext("Add the rest") : gettext("Turn on"));
    byId("plan-open").hidden = !mayPlan(this.#view) || !this.#view.plan;
    // They keep their places, so that no other button slides under a second tap.
    byId("plan-rest").setAttribute("aria-disabled", String(!this.#unplanned().length));
    byId("plan-clear").setAttribute("aria-disabled", String(!this.entries.length));
    this.onChange();
  }
}

/**
 * A stand-in follows no plan.
 * @param {View} view
 */
export function mayPlan(view) {
  return view.plannable.length > 0 && !view.players[view.seat ?? 0].away;
}
