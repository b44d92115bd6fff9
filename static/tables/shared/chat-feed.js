// The list of messages. A view brings the newest, and scrolling to the top asks for older ones.

import { appendToFeed, byId, element } from "../../web/dom.js";
import { gettext } from "../../web/i18n.js";

const NEAR_THE_TOP_PX = 30;

export class ChatFeed {
  #list = byId("chat-lines");
  #button = byId("chat-older");
  /** @type {Map<number, HTMLElement>} */
  #lines = new Map();
  #last = 0;
  /** @type {number | null} The number below which the server has more. */
  #older = null;
  #loading = false;

  /**
   * @param {Lifetime} lifetime
   * @param {View} view
   * @param {Handover["chatLines"]} earlier those of a series' earlier games, which stay above this one's
   */
  constructor(lifetime, view, earlier) {
    this.lifetime = lifetime;
    this.view = view;
    if (earlier) {
      this.#list.append(...earlier.lines);
      this.#list.scrollTop = earlier.scrollTop;
    }
    this.show(view, true);
    lifetime.on(this.#button, "click", () => this.#loadOlder());
    lifetime.on(this.#list, "scroll", () => this.#list.scrollTop < NEAR_THE_TOP_PX && this.#loadOlder());
  }

  /**
   * @param {View} view
   * @param {boolean} reset whether to forget the lines that are older than the view's own
   * @returns {ChatLine[]} those that are new
   */
  show(view, reset) {
    const from = view.older_chat ?? 0;
    const forget = reset || !from || from > this.#last || mayHaveLostLines(this.view, view);
    const names = new Map(view.chat.map(({ number, name }) => [number, name]));
    for (const [number, line] of this.#lines) {
      if (number < from ? !forget : names.get(number) === line.dataset.name) continue;
      line.remove();
      this.#lines.delete(number);
    }
    this.view = view;
    if (forget) this.#setOlder(view.older_chat);

    const news = view.chat.filter(({ number }) => number > this.#last);
    this.#insert(view.chat.filter(({ number }) => number <= this.#last));
    this.#last = news.at(-1)?.number ?? this.#last;
    const lines = news.map((message) => this.#draw(message));
    if (lines.length) appendToFeed(this.#list, [...lines, ...this.#list.querySelectorAll(".sending")]);
    return news;
  }

  /** For a series' next game, whose messages are numbered afresh. */
  handOver() {
    for (const line of this.#lines.values()) delete line.dataset.number;
    return { lines: [...this.#list.querySelectorAll("li:not(.sending)")], scrollTop: this.#list.scrollTop };
  }

  /** @param {string} text a message that the server has yet to answer */
  showSending(text) {
    const line = element("li", "sending", element("bdi", "", text), " ", element("i", "", gettext("Sending…")));
    appendToFeed(this.#list, [line]);
    return line;
  }

  async #loadOlder() {
    const before = this.#older;
    if (before === null || this.#loading) return;
    this.#loading = true;
    const page = await this.lifetime.fetchJson(`/games/${this.view.id}/chat/${before}/`);
    this.#loading = false;
    if (!page || before !== this.#older) return;
    const fromTheEnd = this.#list.scrollHeight - this.#list.scrollTop;
    this.#insert(page.items);
    this.#setOlder(page.older_chat);
    this.#list.scrollTop = this.#list.scrollHeight - fromTheEnd;
  }

  /** @param {ChatLine[]} messages */
  #insert(messages) {
    for (const message of messages.filter(({ number }) => !this.#lines.has(number))) {
      const next = Math.min(...[...this.#lines.keys()].filter((number) => number > message.number));
      this.#list.insertBefore(this.#draw(message), this.#lines.get(next) ?? this.#list.querySelector(".sending"));
    }
  }

  /** @param {number | null} number */
  #setOlder(number) {
    this.#older = number;
    if (number === null && document.activeElement === this.#button) this.#list.focus();
    this.#button.hidden = number === null;
  }

  /** @param {ChatLine} message */
  #draw({ number, seat, name, text, talk }) {
    const line = element("li", "", element("b", "", element("bdi", "", name)), " ", element("bdi", "", text));
    if (talk) line.append(" ", element("span", "badge", gettext("+1 card")));
    Object.assign(line.dataset, { number, name });
    if (seat === null || seat !== this.view.seat) {
      const report = element("a", "report", "⚑");
      report.setAttribute("href", `/games/${this.view.id}/report/${number}/`);
      report.setAttribute("target", "_blank");
      report.setAttribute("aria-label", gettext("Report or block %(name)s", { name }));
      line.prepend(report);
    }
    this.#lines.set(number, line);
    return line;
  }
}

/**
 * A moderator has hidden a message, or an account may have been closed.
 * @param {View} before
 * @param {View} view
 */
function mayHaveLostLines(before, view) {
  const hidden = view.notes.some(({ action, version }) => action === "hide" && version > before.version);
  return hidden || before.players.some(({ name }, seat) => name !== view.players[seat]?.name);
}
