// The game in words: the running log, its last line under the felt, and what the viewer missed.

import { isAttended, onTouchedAgain } from "../../web/attention.js";
import { announce, appendToFeed, byId, element, setText } from "../../web/dom.js";
import { gettext } from "../../web/i18n.js";
import { seatKey, session } from "../../web/storage.js";

/** @import { Context } from "./main.js" */

/** @typedef {{ move: number, version: number }} Seen the last move, and the version of the last note */

const MAX_READ_OUT = 3;
const A_RELOAD_MS = 8000;
const BUTTONS = ["paused", "resumed", "more_time", "back"];

export class Log {
  /** @type {LogLine[]} What has happened while nobody was looking, or the page was cut off. */
  #unseen = [];
  /** @type {LogLine[]} */
  #logText = [];
  #view;
  #seenKey;
  /** Over days, what had been seen before a summary that has not been dismissed, so that it outlives a reload. */
  #missedKey;
  /** @type {Seen} */
  #seen;

  /** @param {Context} context */
  constructor({ lifetime, boot }) {
    this.#view = boot.view;
    this.#seenKey = seatKey(boot.view, "seen-up-to");
    this.#missedKey = seatKey(boot.view, "missed-after");
    const inThisTab = session.get(this.#seenKey, { move: 0, version: 0 });
    this.#seen = { move: Math.max(boot.seen, inThisTab.move), version: Math.max(boot.seen_version, inThisTab.version) };
    /** The last move that was seen before this page was loaded. */
    this.seen = this.#seen.move;
    const { move, version } = session.get(this.#missedKey, this.#seen);
    this.#append([dealt(this.#view), ...boot.story]);
    this.#unseen = boot.story.filter((line) =>
      line.version === undefined ? line.number > move : line.version > version && !isOwnDoing(boot.view, line),
    );
    // A live game that has hardly begun has had no last visit, and nor has one whose page has only been loaded anew.
    const leftKey = seatKey(boot.view, "left-at");
    const hasJustBegun = this.#unseen.every(({ number, events }) => events.length && number === 1);
    const wasReloaded = Date.now() - session.get(leftKey, 0) < A_RELOAD_MS;
    if (boot.view.pace === "live" && (hasJustBegun || wasReloaded)) this.#markSeen(this.#unseen.splice(0));
    this.#showUnseen();
    lifetime.on(document, "visibilitychange", () => this.#showUnseen());
    onTouchedAgain(() => this.#showUnseen(), lifetime.signal);
    lifetime.on(byId("missed-close"), "click", () => this.dismiss());
    lifetime.on(window, "pagehide", () => session.set(leftKey, Date.now()));
    keepTheNewestInSight(lifetime);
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
    showInTicker(byId("log-lines").lastElementChild?.textContent ?? "");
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
    const before = this.#seen;
    this.#markSeen(this.#unseen.splice(0));
    if (!items.length || this.#view.lesson) return;
    if (this.#view.pace === "days") session.set(this.#missedKey, session.get(this.#missedKey, before));
    byId("missed").hidden = false;
    byId("missed-lines").append(...items);
    byId("missed-lines").scrollTop = byId("missed-lines").scrollHeight;
  }

  /** @param {LogLine[]} logText */
  #markSeen(logText) {
    if (!logText.length) return;
    this.#seen = {
      move: Math.max(this.#seen.move, ...logText.map(({ number }) => number)),
      version: Math.max(this.#seen.version, ...logText.map(({ version }) => version ?? 0)),
    };
    session.set(this.#seenKey, this.#seen);
  }
}

/**
 * The summary has room for three lines. It opens at its end, with a button for what is above.
 * @param {Lifetime} lifetime
 */
function keepTheNewestInSight(lifetime) {
  const [lines, earlier] = [byId("missed-lines"), byId("missed-earlier")];
  const showButton = () => earlier.toggleAttribute("hidden", lines.scrollHeight <= lines.clientHeight + 4);
  // It has no size while it waits behind another prompt.
  const watcher = new ResizeObserver(() => {
    lines.scrollTop = lines.scrollHeight;
    showButton();
  });
  watcher.observe(lines);
  lifetime.onEnd(() => watcher.disconnect());
  lifetime.on(lines, "scroll", showButton);
  lifetime.on(earlier, "click", () => {
    lines.scrollTop = lines.scrollTop ? lines.scrollTop - 0.7 * lines.clientHeight : lines.scrollHeight;
  });
}

/**
 * A button such as Pause loads the page anew, and is no news to whoever pressed it.
 * @param {View} view
 * @param {LogLine} line
 */
function isOwnDoing({ notes, players, seat }, line) {
  const me = players[seat ?? -1]?.name;
  return notes.some(({ version, kind, name }) => version === line.version && name === me && BUTTONS.includes(kind));
}

/** @param {string} text */
export function showInTicker(text) {
  const ticker = byId("ticker");
  const overflows = () => ticker.scrollHeight > ticker.clientHeight + 4;
  ticker.classList.remove("long");
  setText(ticker, text);
  // Only a slap's times stand in brackets, and the seats show them too.
  if (overflows()) setText(ticker, text.replace(/ \([^)]*\d s[^)]*\)/, ""));
  ticker.classList.toggle("long", overflows());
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
