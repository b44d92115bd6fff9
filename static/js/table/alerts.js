// The tab's title and a short sound, for the viewer's turn and for a slap.

import { announce, boot, byId } from "../dom.js";
import { gettext } from "../i18n.js";
import { forGood } from "../memory.js";
import { isMyTurn, offered } from "./offers.js";
import { prompt } from "./prompt.js";

const TUNES = { turn: [660, 880], slap: [988, 988, 1319] };
const NOTE_SECONDS = 0.09;

export class Alerts {
  #title = document.title;
  #muted = forGood.get("muted", false);
  /** @type {AudioContext | null} */
  #audio = null;
  /** @type {"turn" | "slap" | null} */
  #call = null;
  #prompt = "";

  constructor() {
    // Browsers allow sound only after a gesture.
    for (const gesture of ["click", "keydown"]) {
      addEventListener(gesture, () => {
        this.#audio ??= new AudioContext();
        this.#audio.resume();
      });
    }
    byId("mute").addEventListener("click", () => {
      this.#muted = !this.#muted;
      forGood.set("muted", this.#muted);
      this.#showMute();
    });
    this.#showMute();
  }

  /** @param {View} view */
  show(view) {
    const call = callOf(view);
    const heading = { slap: gettext("Slap!"), turn: gettext("Your turn") };
    document.title = call ? `● ${heading[call]} · ${this.#title}` : this.#title;
    if (call && call !== this.#call) this.#play(TUNES[call]);
    this.#call = call;

    const asked = call || view.reflex || offered(view, "cut").length ? prompt(view) : "";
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

  /** @param {number[]} pitches */
  #play(pitches) {
    const audio = this.#audio;
    if (this.#muted || audio?.state !== "running") return;
    for (const [place, frequency] of pitches.entries()) {
      const start = audio.currentTime + place * NOTE_SECONDS;
      const note = new OscillatorNode(audio, { frequency, type: "triangle" });
      const volume = new GainNode(audio);
      volume.gain.setValueAtTime(0.2, start).exponentialRampToValueAtTime(0.001, start + 2 * NOTE_SECONDS);
      note.connect(volume).connect(audio.destination);
      note.start(start);
      note.stop(start + 2 * NOTE_SECONDS);
    }
  }
}

/** @param {View} view */
function callOf(view) {
  if (offered(view, "slap").length) return "slap";
  return isMyTurn(view) ? "turn" : null;
}
