// The tab's title, a sound and a word to the screen reader, when the table asks something of the viewer.

import { announce, byId } from "../../web/dom.js";
import { gettext } from "../../web/i18n.js";
import { cardName, colorName } from "../shared/cards.js";
import { isMyTurn, offered } from "../shared/offers.js";
import { isMuted, play, toggleMute, vibrate } from "../shared/sound.js";
import { advice, isSlapping, prompt } from "./turn.js";

const AFTER_THE_MOVES_OWN_MS = 250;

export class Alerts {
  #title = document.title;
  /** @type {"turn" | "slap" | null} */
  #call = null;
  #prompt = "";

  /** @param {Lifetime} lifetime */
  constructor(lifetime) {
    lifetime.on(byId("mute"), "click", () => {
      toggleMute();
      this.#showMute();
    });
    this.#showMute();
  }

  /** @param {View} view */
  show(view) {
    const call = callOf(view);
    const heading = { slap: gettext("Slap!"), turn: gettext("Your turn") };
    document.title = call ? `● ${heading[call]} · ${this.#title}` : this.#title;
    if (call === "turn" && call !== this.#call) play("turn", { afterMs: AFTER_THE_MOVES_OWN_MS });
    if (call === "slap" && call !== this.#call) {
      play("slap");
      vibrate([120]);
    }
    this.#call = call;

    const asked = call || isSlapping(view) || offered(view, "cut").length ? prompt(view) + advice(view) : "";
    if (asked && asked !== this.#prompt) {
      const top = gettext("Top card: %(card)s. Colour: %(color)s.", {
        card: cardName(view.top),
        color: colorName(view.color),
      });
      announce(call === "turn" ? `${prompt(view)}. ${top} ${advice(view)}` : prompt(view));
    }
    this.#prompt = asked;
  }

  #showMute() {
    byId("mute").setAttribute("aria-pressed", String(isMuted()));
    byId("mute")
      .querySelector("use")
      ?.setAttribute("href", isMuted() ? "#icon-muted" : "#icon-sound");
  }
}

/** @param {View} view */
function callOf(view) {
  if (offered(view, "slap").length) return "slap";
  return isMyTurn(view) ? "turn" : null;
}
