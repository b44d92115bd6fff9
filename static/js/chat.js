import { announce, appendToFeed, byId, element, setText } from "./dom.js";
import { gettext } from "./i18n.js";

/** @import { Line } from "./line.js" */

export class Chat {
  #last = 0;
  #silence = false;
  #version = 0;
  /** @type {number | null} The version on screen when the message was begun. */
  #begunAt = null;

  /**
   * @param {Line} line
   * @param {View} view
   */
  constructor(line, view) {
    this.line = line;
    this.input = /** @type {HTMLInputElement | null} */ (document.getElementById("chat-text"));
    this.#append(view);
    document.getElementById("chat-send")?.removeAttribute("disabled");
    this.input?.addEventListener("input", () => {
      this.#begunAt = this.input?.value ? (this.#begunAt ?? this.#version) : null;
    });
    this.input?.form?.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#send();
    });
  }

  /**
   * @param {View} view
   * @returns {ChatLine[]} what others have said since the last view
   */
  show(view) {
    const heard = this.#append(view).filter((message) => message.seat === null || message.seat !== view.seat);
    for (const { name, text } of heard) announce(`${name}: ${text}`);
    return heard;
  }

  /** @param {View} view */
  #append(view) {
    const news = view.chat.filter((message) => message.number > this.#last);
    this.#last = news.at(-1)?.number ?? this.#last;
    this.#version = view.version;
    // A line that has left the view was hidden by a moderator, or its writer was blocked, or it is old.
    const kept = new Set(view.chat.map(({ number }) => String(number)));
    for (const line of byId("chat-lines").querySelectorAll("li"))
      if (!kept.has(line.dataset.number ?? "")) line.remove();
    appendToFeed(
      byId("chat-lines"),
      news.map((message) => drawMessage(view, message)),
    );
    const silence = view.silence && view.hand.length > 0;
    if (silence !== this.#silence) {
      this.#silence = silence;
      this.#warn("");
    }
    return news;
  }

  async #send() {
    const input = this.input;
    const text = input?.value.trim();
    if (!input || !text) return;
    const seen = this.#begunAt ?? this.#version;
    input.value = "";
    this.#begunAt = null;
    this.#warn("");
    const answer = await this.line.send("chat", { text, seen });
    if (answer.type === "refused") {
      input.value = `${text} ${input.value}`.trim();
      this.#warn(answer.message ?? "");
    }
  }

  /** @param {string} refusal */
  #warn(refusal) {
    if (!this.input) return;
    const cost = this.#silence ? gettext("Silence! Each message costs you a card.") : "";
    setText(byId("chat-note"), `${refusal} ${cost}`.trim());
    setText(byId("chat-send"), this.#silence ? `${gettext("Send")} +1` : gettext("Send"));
  }
}

/**
 * @param {View} view
 * @param {ChatLine} message
 */
function drawMessage(view, { number, seat, name, text, talk }) {
  const line = element("li", "", element("b", "", name), " ", element("bdi", "", text));
  if (talk) line.append(" ", element("span", "badge", gettext("+1 card")));
  line.dataset.number = String(number);
  if (seat === null || seat !== view.seat) {
    const report = element("a", "report", "⚑");
    report.setAttribute("href", `/games/${view.id}/report/${number}/`);
    report.setAttribute("target", "_blank");
    report.setAttribute("aria-label", gettext("Report or block %(name)s", { name }));
    line.prepend(report);
  }
  return line;
}
