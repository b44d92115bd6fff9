// The result's offer of a rematch. No view of this game tells that the rematch was dealt, so the page asks.

import { byId, setText } from "../../web/dom.js";
import { gettext } from "../../web/i18n.js";
import { goesOn } from "./series.js";

export class Rematch {
  /** @type {View | undefined} */
  #shown;
  /** @type {GameResult["rematch"]} */
  #state = null;

  /**
   * @param {Lifetime} lifetime
   * @param {() => void} onChange
   */
  constructor(lifetime, onChange) {
    this.onChange = onChange;
    this.lifetime = lifetime;
    lifetime.on(document, "site-news", () => this.#ask());
    lifetime.on(document, "visibilitychange", () => this.#ask());
  }

  /** @param {View} view */
  show(view) {
    const isNew = view.rematch !== this.#shown?.rematch;
    this.#shown = view;
    if (isNew) this.#state = view.rematch ? "open" : null;
    this.#draw(view);
    if (isNew) this.#ask();
  }

  /** @param {View} view */
  #draw(view) {
    const plays = view.seat !== null;
    const wasMissed = this.#state === "to_watch" || this.#state === "missed";
    byId("rematch-missed").hidden = !(plays && wasMissed);
    byId("follow-rematch").hidden = plays
      ? this.#state !== "to_watch"
      : this.#state === null || this.#state === "missed";
    byId("follow-rematch").setAttribute("href", `/games/${view.rematch}/`);
    const button = document.getElementById("rematch");
    if (!button) return;
    button.hidden = goesOn(view) || wasMissed;
    document.getElementById("new-partners")?.toggleAttribute("hidden", Boolean(button.hidden || this.#state));
    if (this.#state === "yours") setText(button, gettext("Go to the rematch"));
    else setText(button, this.#state ? gettext("Join the rematch") : gettext("Rematch"));
  }

  async #ask() {
    const view = this.#shown;
    if (!view?.rematch || document.hidden) return;
    /** @type {GameResult | null} */
    const result = await this.lifetime.fetchJson(`/games/${view.id}/result/`);
    if (!result || this.#shown?.rematch !== view.rematch) return;
    this.#state = result.rematch;
    this.#draw(this.#shown);
    this.onChange();
  }
}
