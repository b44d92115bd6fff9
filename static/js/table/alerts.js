// The tab's title and a short sound, for the deal, the viewer's turn and a slap.

import { announce, boot, byId } from "../dom.js";
import { gettext } from "../i18n.js";
import { play } from "../sound.js";
import { local, seatKey, session } from "../storage.js";
import { isMyTurn, offered } from "./offers.js";
import { isSlapping, prompt } from "./prompt.js";

export class Alerts {
  #title = document.title;
  #muted = local.get("muted", false);
  /** @type {"turn" | "slap" | null} */
  #call = null;
  #prompt = "";

  constructor() {
    byId("mute").addEventListener("click", () => {
      this.#muted = !this.#muted;
      local.set("muted", this.#muted);
      this.#showMute();
    });
    this.#showMute();
    this.reset();
  }

  /** For the game that `boot` has, whose title the page has. */
  reset() {
    this.#title = document.title;
    this.#call = null;
    const key = seatKey(boot.view, "dealt");
    if (boot.story.length < 2 && !session.get(key, false)) this.#play("deal");
    session.set(key, true);
  }

  /** @param {View} view */
  show(view) {
    const call = callOf(view);
    const heading = { slap: gettext("Slap!"), turn: gettext("Your turn") };
    document.title = call ? `● ${heading[call]} · ${this.#title}` : this.#title;
    if (call && call !== this.#call) this.#play(call);
    this.#call = call;

    const asked = call || isSlapping(view) || offered(view, "cut").length ? prompt(view) : "";
    if (asked && asked !== this.#prompt) {
      const top = { card: boot.cards[view.top], color: boot.colors[view.color] };
      announce(call === "turn" ? `${asked}. ${gettext("Top card: %(card)s. Colour: %(color)s.", top)}` : asked);
    }
    this.#prompt = asked;
  }

  #showMute() {
    byId("mute").setAttribute("aria-pressed", String(this.#muted));
    byId("mute")
      .querySelector("use")
      ?.setAttribute("href", this.#muted ? "#icon-muted" : "#icon-sound");
  }

  /** @param {Parameters<typeof play>[0]} tune */
  #play(tune) {
    if (!this.#muted) play(tune);
  }
}

/** @param {View} view */
function callOf(view) {
  if (offered(view, "slap").length) return "slap";
  return isMyTurn(view) ? "turn" : null;
}
