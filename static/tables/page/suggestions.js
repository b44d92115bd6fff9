// What the table offers between a player's turns, and never before their first move. A no outlives a reload.

import { byId } from "../../web/dom.js";
import { local, seatKey } from "../../web/storage.js";
import { isMyTurn, isOver, offered } from "../shared/offers.js";
import { mayPlan } from "./planner.js";
import { isSlapping } from "./turn.js";

/** @import { Context } from "./main.js" */

/** @type {Record<string, (view: View) => boolean>} Each prompt's id, and whether it has something to offer. */
const OFFERS = {
  "plan-offer": (view) => mayPlan(view) && !view.plan,
  "link-offer": () => true,
  try: (view) => view.reflex === "ready",
  "notice-offer": () => true,
};
// These are answered in a sheet, so opening it is the answer.
const ASKED_ONCE = ["link-offer", "notice-offer"];
const SEEN_AFTER_MS = 4000;

export class Suggestions {
  #view;
  /** @type {Set<string>} */
  #declined = new Set();
  /** @type {string | undefined} The one offer that may follow playing for them, until their next turn or visit. */
  #other;
  #prompts = Object.keys(OFFERS).flatMap((id) => document.getElementById(id) ?? []);

  /** @param {Context} context */
  constructor({ lifetime, boot, overlays }) {
    this.#view = boot.view;
    for (const prompt of this.#prompts) {
      if (local.get(this.#key(prompt.id), false)) this.#declined.add(prompt.id);
      for (const button of prompt.querySelectorAll(ASKED_ONCE.includes(prompt.id) ? "button" : "[data-declines]")) {
        lifetime.on(button, "click", () => this.decline(prompt.id));
      }
    }
    lifetime.on(overlays, "sheet", async () => {
      if (overlays.sheet !== "notices") return;
      const { startPushSwitch } = await lifetime.whileAlive(import("../../notifications/push.js"));
      await startPushSwitch();
    });
    this.#noteWhenTheLinkIsSeen(lifetime);
  }

  /** @param {string} id */
  decline(id) {
    this.#declined.add(id);
    local.set(this.#key(id), true);
    this.show(this.#view);
  }

  /** @param {View} view */
  show(view) {
    this.#view = view;
    const me = view.players[view.seat ?? -1];
    const isIdle = !isMyTurn(view) && !isSlapping(view) && !offered(view, "slap").length;
    const isPlaying = view.status === "playing" && me && !me.away && !me.bot && !me.resigned;
    const due = this.#prompts
      .map(({ id }) => id)
      .filter((id) => {
        const isTime = view.has_moved && isIdle && (isPlaying || (id === "link-offer" && isOver(view)));
        return isTime && !this.#declined.has(id) && OFFERS[id](view);
      });
    if (isMyTurn(view)) this.#other = undefined;
    this.#other ??= due.find((id) => id !== "plan-offer");
    for (const prompt of this.#prompts) {
      prompt.hidden = !due.includes(prompt.id) || !["plan-offer", this.#other].includes(prompt.id);
    }
    if (view.pace === "days") byId("meanwhile").hidden = !isIdle && !view.paused_by;
  }

  /**
   * The link is the account's, so it is offered at one table only.
   * @param {string} id
   */
  #key(id) {
    const name = this.#view.players[this.#view.seat ?? -1]?.name;
    return id === "link-offer" ? `${id}.${name}` : seatKey(this.#view, id);
  }

  /**
   * It may wait long behind other prompts. Once it has been on the screen long enough to be read, no later page has it.
   * @param {Lifetime} lifetime
   */
  #noteWhenTheLinkIsSeen(lifetime) {
    const offer = document.getElementById("link-offer");
    if (!offer) return;
    let timer = 0;
    const watcher = new IntersectionObserver((changes) => {
      clearTimeout(timer);
      const note = () => document.hidden || local.set(this.#key(offer.id), true);
      if (changes.at(-1)?.isIntersecting) timer = lifetime.setTimeout(note, SEEN_AFTER_MS);
    });
    watcher.observe(offer);
    lifetime.onEnd(() => watcher.disconnect());
  }
}
