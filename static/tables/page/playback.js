// Plays on the table what its player missed. The server sends the scenes; this only steps through them.

import { byId } from "../../web/dom.js";
import { SECOND_TAP_MS } from "../../web/forms.js";
import { seatKey, session } from "../../web/storage.js";

/** @import { Context } from "./main.js" */

const FIRST_MS = 700;
const SCENE_MS = 1300;
const SLAP_MS = 2600;
const HURRIED_FROM = 12; // scenes still to come
const HURRIED = 0.55;

export class Playback {
  isOn = false;
  #timer = 0;
  #run = 0;
  #skippableFrom = 0;
  #key;

  /**
   * @param {Context} context
   * @param {(scene: Scene) => void} onScene
   * @param {() => void} onEnd
   */
  constructor({ lifetime, boot }, onScene, onEnd) {
    this.#key = seatKey(boot.view, "playing-back");
    this.lifetime = lifetime;
    this.onScene = onScene;
    this.onEnd = onEnd;
    lifetime.on(byId("table"), "click", (event) => {
      const target = /** @type {Element} */ (event.target);
      if (target.id === "skip" || (performance.now() > this.#skippableFrom && !target.closest(".bar, .sheet")))
        this.end();
    });
  }

  /** The last move that was shown whole, if a reload has cut a playback short. By then the server counts it all as seen. */
  get cutShortAfter() {
    return session.get(this.#key, /** @type {number | null} */ (null));
  }

  /**
   * @param {number} gameId
   * @param {number} after a move's number
   */
  async fetchAndPlay(gameId, after) {
    const run = this.#begin();
    this.#skippableFrom = performance.now() + SECOND_TAP_MS; // the touch that woke the page is no skip
    const fetched = await this.lifetime.fetchJson(`/games/${gameId}/playback/${after}/`);
    if (run === this.#run) this.play(fetched?.scenes ?? []);
  }

  /** @param {Scene[]} scenes */
  play([first, ...rest]) {
    // A move with no words is a slap, whose time shows with the last of them.
    const shown = rest.filter(({ lines }) => lines.length);
    if (!shown.length) return this.end();
    this.#begin();
    this.#step([first, ...shown]);
  }

  end() {
    session.set(this.#key, null);
    if (!this.isOn) return;
    this.#begin();
    this.#show(false);
    this.onEnd();
    // A second or a late tap that was meant to skip must not play a card.
    byId("table").classList.add("played-back");
    this.lifetime.setTimeout(() => byId("table").classList.remove("played-back"), SECOND_TAP_MS);
  }

  #begin() {
    clearTimeout(this.#timer);
    this.#show(true);
    return ++this.#run;
  }

  /** @param {Scene[]} scenes */
  #step([scene, ...rest]) {
    if (!scene) return this.end();
    session.set(this.#key, scene.events.length ? scene.number - 1 : scene.number);
    this.onScene(scene);
    const usual = scene.events.length ? SCENE_MS * (rest.length > HURRIED_FROM ? HURRIED : 1) : FIRST_MS;
    const ms = scene.events.some(({ kind }) => kind === "slap_lost") ? SLAP_MS : usual;
    this.#timer = this.lifetime.setTimeout(() => this.#step(rest), ms);
  }

  /** @param {boolean} on */
  #show(on) {
    this.isOn = on;
    byId("table").classList.toggle("playing-back", on);
    byId("playing-back").hidden = !on;
  }
}

/**
 * The view as it was at that scene, with nothing on offer.
 * @param {View} view
 * @param {Scene} scene
 * @returns {View}
 */
export function viewAt(view, { table, hand, cards, exposed, resigned }) {
  const players = view.players.map((player, seat) => ({
    ...player,
    cards: cards[seat],
    exposed: exposed.includes(seat),
    resigned: resigned.includes(seat),
    slapped: false,
  }));
  const piles = /** @type {Pick<View, keyof Scene["table"]>} */ (table);
  return { ...view, ...piles, players, hand, partner_hands: [], status: "playing", legal: [], soon: [], window: null };
}
