// The game in words: the running log, its last line on the felt, and what the viewer missed.

import { isAttended, onTouchedAgain } from "../../web/attention.js";
import { announce, appendToFeed, boot, byId, element, setText } from "../../web/dom.js";
import { gettext } from "../../web/i18n.js";
import { seatKey, session } from "../../web/storage.js";

const MAX_READ_OUT = 3;

export class Log {
  /** @type {Told[]} What has happened while nobody was looking, or the page was cut off. */
  #unseen = [];
  /** @type {Told[]} */
  #story = [];
  #seenKey = seatKey(boot.view, "seen");
  /** Over days, the first move of a summary that has not been dismissed, so that it outlives a reload. */
  #missedKey = seatKey(boot.view, "missed");

  constructor() {
    /** The last move that was seen before this page was loaded. */
    this.seen = Math.max(boot.seen, session.get(this.#seenKey, 0));
    const from = Math.min(this.seen + 1, session.get(this.#missedKey, Number.POSITIVE_INFINITY));
    this.#append([dealt(), ...boot.story]);
    this.#unseen = boot.story.filter(({ number }) => number >= from);
    this.#showUnseen();
    document.addEventListener("visibilitychange", () => this.#showUnseen());
    onTouchedAgain(() => this.#showUnseen());
    byId("missed-close").addEventListener("click", () => this.dismiss());
  }

  /**
   * @param {Told[]} story
   * @param {boolean} caughtUp whether it happened while the socket was down
   */
  show(story, caughtUp) {
    this.#append(story);
    if (caughtUp || !isLookedAt()) this.#unseen.push(...story);
    else this.#markSeen(story);
    for (const { lines } of story.slice(caughtUp ? -1 : -MAX_READ_OUT)) if (lines.length) announce(lines.join(" "));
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

  /** For a series' next game, which `boot` now has. */
  reset() {
    this.#story = [];
    this.retell(boot.story);
    this.#seenKey = seatKey(boot.view, "seen");
    this.#missedKey = seatKey(boot.view, "missed");
  }

  showLastMove() {
    showInTicker(byId("log-lines").lastElementChild?.textContent ?? "", false);
  }

  dismiss() {
    session.set(this.#missedKey, null);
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
    if (!isLookedAt()) return;
    const items = drawMoves(this.#unseen);
    const first = this.#unseen[0]?.number;
    this.#markSeen(this.#unseen);
    this.#unseen = [];
    // The felt's own line already tells a single move.
    if (items.length < (byId("missed").hidden ? 2 : 1)) return;
    if (byId("missed").hidden && boot.view.pace === "days") session.set(this.#missedKey, first);
    byId("missed").hidden = false;
    appendToFeed(byId("missed-lines"), items);
  }

  /** @param {Told[]} story */
  #markSeen(story) {
    if (story.length) session.set(this.#seenKey, story[story.length - 1].number);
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

/** A live game can be watched for minutes with no touch. */
function isLookedAt() {
  return boot.view.pace === "days" ? isAttended() : !document.hidden;
}

function dealt() {
  const number = boot.view.series?.number;
  const which = number ? [gettext("Game %(number)s of the series.", { number })] : [];
  return { number: 0, events: [], lines: [...which, gettext("The cards are dealt. Good luck!")] };
}

/** @param {Told[]} story */
function drawMoves(story) {
  return story.filter(({ lines }) => lines.length).map(({ lines }) => element("li", "", lines.join(" ")));
}
