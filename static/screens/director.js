// Chooses the table that fills the screen: the one where something is happening.

import { soundOf } from "../tables/shared/event-sounds.js";
import { play } from "../tables/shared/sound.js";
import { byId } from "../web/dom.js";
import { drawFelt, drawTile } from "./felt.js";
import { drawPhotoFinish } from "./photo-finish.js";

const PHOTO_FINISH_MS = 4500;
const A_WIN_MS = 4000;
// A table is shown for at least the first, so that the eye can follow. After the second an equal one takes its turn.
const MIN_STAY_MS = 5000;
const MAX_STAY_MS = 20_000;
const NEWS_LASTS_MS = 6000;
/** @type {Record<string, number>} */
const EXCITEMENT = { cut: 2, swapped: 2, caught: 3, called: 3, owes: 1, challenged: 2 };
const A_SLAP = 10;
const A_WIN = 20;

/** @typedef {{ table: TvTable, at: number, news: number, newsAt: number, shownAt: number }} Watched */

export class Director {
  /** @type {Map<number, Watched>} */
  #tables = new Map();
  /** @type {Map<number, HTMLElement>} Those that the scene has a place for. */
  #tiles = new Map();
  /** @type {Watched | undefined} */
  #inFocus;
  #heldUntil = 0;

  get isHeld() {
    return Date.now() < this.#heldUntil;
  }

  takeOverScene() {
    const tiles = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-game]")]);
    this.#tiles = new Map(tiles.map((tile) => [Number(tile.dataset.game), tile]));
    for (const [id, { table }] of this.#tables) {
      const tile = this.#tiles.get(id);
      if (tile) drawTile(tile, table);
      else if (table.status === "finished" || table.status === "abandoned") this.#tables.delete(id);
    }
    if (!this.#tiles.has(this.#inFocus?.table.id ?? 0)) this.#inFocus = undefined;
    this.#drawFocus([]);
    this.tick();
  }

  /** @param {TvTable[]} tables */
  follow(tables) {
    for (const table of tables) {
      const watched = this.#tables.get(table.id) ?? { table, at: 0, news: 0, newsAt: 0, shownAt: 0 };
      this.#tables.set(table.id, Object.assign(watched, { table, at: Date.now() }));
      const news = Math.max(0, ...table.events.map(({ kind }) => (kind === "won" ? A_WIN : (EXCITEMENT[kind] ?? 0))));
      if (news) Object.assign(watched, { news, newsAt: Date.now() });
      const tile = this.#tiles.get(table.id);
      if (tile) drawTile(tile, table);
    }
    this.tick();
    const shown = tables.find(({ id }) => id === this.#inFocus?.table.id);
    if (shown) this.#present(shown);
  }

  tick() {
    if (this.isHeld) return;
    byId("photo-finish").hidden = true;
    const now = this.#inFocus;
    const ranked = [...this.#tables.values()].filter(({ table }) => this.#tiles.has(table.id));
    const [best] = ranked.sort(
      (one, other) => this.#interest(other) - this.#interest(one) || one.shownAt - other.shownAt,
    );
    if (!best || best === now) return;
    if (now) {
      const [stayed, gain] = [Date.now() - now.shownAt, this.#interest(best) - this.#interest(now)];
      const cannotWait = gain > 0 && this.#interest(best) >= A_SLAP;
      if (!cannotWait && stayed < (gain > 0 ? MIN_STAY_MS : MAX_STAY_MS)) return;
    }
    best.shownAt = Date.now();
    this.#inFocus = best;
    this.#drawFocus([]);
  }

  /** @param {Watched} watched */
  #interest({ table, news, newsAt }) {
    const fresh = Date.now() - newsAt < NEWS_LASTS_MS ? news : 0;
    if (table.status !== "playing" && fresh < A_WIN) return -2;
    if (this.#tiles.get(table.id)?.hasAttribute("data-for-fun")) return -1;
    const isSlapping = table.window?.kind === "slap" || table.events.some(({ kind }) => kind === "slap_lost");
    const fewest = Math.min(...table.players.filter(({ resigned }) => !resigned).map(({ cards }) => cards));
    return Math.max(fresh, isSlapping ? A_SLAP : 0, 3 - fewest, 0);
  }

  /** @param {TvTable} table */
  #present(table) {
    this.#drawFocus(table.events);
    for (const event of table.events) {
      soundOf(event, null);
      if (event.kind === "slap_opened") play("slap");
      if (event.kind === "slap_lost") {
        drawPhotoFinish(byId("photo-finish"), table, event);
        this.#heldUntil = Date.now() + PHOTO_FINISH_MS;
      }
      // The game goes on under the photo, and the next slap or the win must be seen.
      if (event.kind === "slap_opened" || event.kind === "won") byId("photo-finish").hidden = true;
      if (event.kind === "won") {
        play("win");
        this.#heldUntil = Date.now() + A_WIN_MS;
      }
    }
  }

  /** @param {GameEvent[]} events */
  #drawFocus(events) {
    const [focus, watched] = [document.getElementById("focus"), this.#inFocus];
    if (!focus || !watched) return;
    for (const [id, tile] of this.#tiles) tile.classList.toggle("in-focus", id === watched.table.id);
    const title = document.querySelector(".aside:not([hidden])") && this.#tiles.get(watched.table.id)?.dataset.title;
    drawFelt(focus, watched.table, events, title || "", Date.now() - watched.at);
  }
}
