// The game in words: the running log, its last line on the felt, and what the viewer missed.

import { isAttended, onTouchedAgain } from "../../web/attention.js";
import { announce, appendToFeed, byId, element, setText } from "../../web/dom.js";
import { gettext } from "../../web/i18n.js";
import { seatKey, session } from "../../web/storage.js";

/** @import { Context } from "./main.js" */

const MAX_READ_OUT = 3;

export class Log {
  /** @type {LogLine[]} What has happened while nobody was looking, or the page was cut off. */
  #unseen = [];
  /** @type {LogLine[]} */
  #logText = [];
  #view;
  #seenKey;
  /** Over days, the first move of a summary that has not been dismissed, so that it outlives a reload. */
  #missedKey;

  /** @param {Context} context */
  constructor({ lifetime, boot }) {
    this.#view = boot.view;
    this.#seenKey = seatKey(boot.view, "seen");
    this.#missedKey = seatKey(boot.view, "missed");
    /** The last move that was seen before this page was loaded. */
    this.seen = Math.max(boot.seen, session.get(this.#seenKey, 0));
    const from = Math.min(this.seen + 1, session.get(this.#missedKey, Number.POSITIVE_INFINITY));
    this.#append([dealt(this.#view), ...boot.story]);
    this.#unseen = boot.story.filter(({ number }) => number >= from);
    this.#showUnseen();
    lifetime.on(document, "visibilitychange", () => this.#showUnseen());
    onTouchedAgain(() => this.#showUnseen(), lifetime.signal);
    lifetime.on(byId("missed-close"), "click", () => this.dismiss());
  }

  /**
   * @param {LogLine[]} logText
   * @param {boolean} caughtUp whether it happened while the socket was down
   */
  show(logText, caughtUp) {
    this.#append(logText);
    if (caughtUp || !isLookedAt(this.#view)) this.#unseen.push(...logText);
    else this.#markSeen(logText);
    for (const { lines } of logText.slice(caughtUp ? -1 : -MAX_READ_OUT)) if (lines.length) announce(lines.join(" "));
    this.#showUnseen();
  }

  /**
   * Puts new words in place of the old, which named someone who has closed their account.
   * @param {LogLine[]} logText
   */
  retell(logText) {
    const last = logText.at(-1)?.number ?? 0;
    const since = this.#logText.filter(({ number }) => number > last);
    this.#logText = [];
    this.#unseen = [];
    this.dismiss();
    byId("log-lines").replaceChildren();
    byId("announcer").replaceChildren();
    this.#append([dealt(this.#view), ...logText, ...since]);
  }

  showLastMove() {
    showInTicker(byId("log-lines").lastElementChild?.textContent ?? "", false);
  }

  dismiss() {
    session.set(this.#missedKey, null);
    byId("missed").hidden = true;
    byId("missed-lines").replaceChildren();
  }

  /** @param {LogLine[]} logText */
  #append(logText) {
    const items = drawMoves(logText);
    this.#logText.push(...logText);
    appendToFeed(byId("log-lines"), items);
    if (items.length) this.showLastMove();
  }

  #showUnseen() {
    if (!isLookedAt(this.#view)) return;
    const items = drawMoves(this.#unseen);
    const first = this.#unseen[0]?.number;
    this.#markSeen(this.#unseen);
    this.#unseen = [];
    // The felt's own line already tells a single move.
    if (items.length < (byId("missed").hidden ? 2 : 1)) return;
    if (byId("missed").hidden && this.#view.pace === "days") session.set(this.#missedKey, first);
    byId("missed").hidden = false;
    appendToFeed(byId("missed-lines"), items);
  }

  /** @param {LogLine[]} logText */
  #markSeen(logText) {
    if (logText.length) session.set(this.#seenKey, logText[logText.length - 1].number);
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

/**
 * A live game can be watched for minutes with no touch.
 * @param {View} view
 */
function isLookedAt(view) {
  return view.pace === "days" ? isAttended() : !document.hidden;
}

/** @param {View} view */
function dealt(view) {
  const number = view.series?.number;
  const which = number ? [gettext("Game %(number)s of the series.", { number })] : [];
  return { number: 0, events: [], lines: [...which, gettext("The cards are dealt. Good luck!")] };
}

/** @param {LogLine[]} logText */
function drawMoves(logText) {
  return logText.filter(({ lines }) => lines.length).map(({ lines }) => element("li", "", lines.join(" ")));
}
