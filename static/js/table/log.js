// The game in words: the running log, its last line on the felt, and what the viewer missed.

import { announce, appendToFeed, boot, byId, element, setText } from "../dom.js";
import { gettext } from "../i18n.js";
import { session } from "../storage.js";

// Once the game moves again, what was missed stays over the felt only this long.
const MISSED_MS = 4000;

export class Log {
  /** @type {Told[]} What has happened while the page was hidden or cut off. */
  #unseen = [];
  /** @type {Told[]} */
  #story = [];
  #dismissTimer = 0;
  #key = `seen.${boot.view.id}`;

  constructor() {
    const seen = Math.max(boot.seen, session.get(this.#key, 0));
    this.#append([dealt(), ...boot.story]);
    this.#unseen = boot.story.filter(({ number }) => number > seen);
    this.#showUnseen();
    document.addEventListener("visibilitychange", () => this.#showUnseen());
    byId("missed-close").addEventListener("click", () => this.dismiss());
  }

  /**
   * @param {Told[]} story
   * @param {boolean} caughtUp whether it happened while the socket was down
   */
  show(story, caughtUp) {
    this.#append(story);
    if (caughtUp || document.hidden) this.#unseen.push(...story);
    else this.#markSeen(story);
    if (!caughtUp && story.length && !document.hidden && !byId("missed").hidden) {
      this.#dismissTimer ||= setTimeout(() => this.dismiss(), MISSED_MS);
    }
    for (const { lines } of caughtUp ? story.slice(-1) : story) if (lines.length) announce(lines.join(" "));
    this.#showUnseen();
  }

  /**
   * Puts new words in place of the old, which named someone who has closed their account.
   * @param {Told[]} story
   */
  retell(story) {
    const last = story.at(-1)?.number ?? 0;
    const since = this.#story.filter(({ number }) => number > last);
    this.#story = [];
    this.#unseen = [];
    this.dismiss();
    byId("log-lines").replaceChildren();
    byId("announcer").replaceChildren();
    this.#append([dealt(), ...story, ...since]);
  }

  showLastMove() {
    showInTicker(byId("log-lines").lastElementChild?.textContent ?? "", false);
  }

  dismiss() {
    clearTimeout(this.#dismissTimer);
    this.#dismissTimer = 0;
    byId("missed").hidden = true;
    byId("missed-lines").replaceChildren();
  }

  /** @param {Told[]} story */
  #append(story) {
    const items = drawMoves(story);
    this.#story.push(...story);
    appendToFeed(byId("log-lines"), items);
    if (items.length) this.showLastMove();
  }

  #showUnseen() {
    if (document.hidden) return;
    const items = drawMoves(this.#unseen);
    this.#markSeen(this.#unseen);
    this.#unseen = [];
    // The felt's own line already tells a single move.
    if (items.length < 2) return;
    byId("missed").hidden = false;
    appendToFeed(byId("missed-lines"), items);
  }

  /** @param {Told[]} story */
  #markSeen(story) {
    if (story.length) session.set(this.#key, story[story.length - 1].number);
  }
}

/**
 * A move is told whole, over the felt if it must be. Chat is cut short.
 * @param {string} text
 * @param {boolean} isChat
 */
export function showInTicker(text, isChat) {
  const ticker = byId("ticker");
  setText(ticker, text);
  ticker.classList.toggle("chat-line", isChat);
  ticker.classList.toggle("long", ticker.offsetHeight > (ticker.parentElement?.offsetHeight ?? 0) + 2);
}

function dealt() {
  return { number: 0, events: [], lines: [gettext("The cards are dealt. Good luck!")] };
}

/** @param {Told[]} story */
function drawMoves(story) {
  return story.filter(({ lines }) => lines.length).map(({ lines }) => element("li", "", lines.join(" ")));
}
