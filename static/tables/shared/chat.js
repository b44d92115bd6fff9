// Writing a message. Whatever is typed or refused stays in the box, through a reload and a swap of pages.

import { announce, byId, setText } from "../../web/dom.js";
import { gettext } from "../../web/i18n.js";
import { seatKey, session } from "../../web/storage.js";
import { ChatFeed } from "./chat-feed.js";

/** @import { GameSocket } from "./game-socket.js" */

const USUAL_ANSWER_MS = 400;

export class Chat {
  #feed;
  #key;
  #costs = false;
  /** @type {number | null} The version on screen when the message was begun. */
  #begunAt = null;

  /**
   * @param {{ lifetime: Lifetime, socket: GameSocket, boot: Boot, handover?: Handover }} context
   * @param {(why: string) => void} [onRefused]
   */
  constructor({ lifetime, socket, boot: { view }, handover }, onRefused) {
    this.lifetime = lifetime;
    this.socket = socket;
    this.onRefused = onRefused;
    // The box itself moves to this page, so that its caret does too.
    if (handover?.chatBox) document.getElementById("chat-text")?.replaceWith(handover.chatBox);
    this.input = /** @type {HTMLInputElement | null} */ (document.getElementById("chat-text"));
    this.#feed = new ChatFeed(lifetime, view, handover?.chatLines);
    this.#key = seatKey(view, "draft");
    this.#showCost(view);
    for (const button of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-phrase]"))) {
      lifetime.on(button, "click", () => this.#react(button.dataset.phrase));
    }
    for (const [{ text }, answer] of socket.resume("chat")) if (text) this.#await(text, answer);
    if (!this.input) return;

    const draft = session.get(this.#key, { text: "", begunAt: null });
    if (!this.input.value) this.input.value = draft.text;
    this.#begunAt = draft.begunAt;
    if (handover) this.#noteDraft();
    byId("chat-send").removeAttribute("disabled");
    lifetime.on(this.input, "input", () => this.#noteDraft());
    lifetime.on(this.input.form, "submit", (event) => {
      event.preventDefault();
      this.#send();
    });
  }

  /**
   * @param {View} view
   * @param {boolean} reset whether messages that are already shown may have gone
   * @returns {ChatLine[]} what has been said since the last view
   */
  show(view, reset) {
    byId("chat-lines").dataset.chatMode = view.chat_mode;
    const said = this.#feed.show(view, reset);
    for (const { seat, name, text } of said) if (seat === null || seat !== view.seat) announce(`${name}: ${text}`);
    this.#showCost(view);
    return said;
  }

  forgetRefusal() {
    this.#warn("");
  }

  /** For a series' next game. A message that has no answer yet goes back into the box. */
  handOver() {
    const unsent = this.socket.withdraw().flatMap((frame) => frame.chat?.text ?? []);
    if (this.input && unsent.length) this.input.value = [...unsent, this.input.value].join(" ").trim();
    session.set(this.#key, null);
    return { chatBox: this.input, chatLines: this.#feed.handOver() };
  }

  /** @param {View} view */
  #showCost(view) {
    if (view.talk_costs === this.#costs) return;
    this.#costs = view.talk_costs;
    this.#warn("");
  }

  #noteDraft() {
    const text = this.input?.value ?? "";
    this.#begunAt = text ? (this.#begunAt ?? this.#feed.view.version) : null;
    session.set(this.#key, { text, begunAt: this.#begunAt });
  }

  #send() {
    const text = this.input?.value.trim();
    if (!this.input || !text) return;
    const answer = this.socket.send("chat", { text, seen: this.#begunAt ?? this.#feed.view.version });
    this.input.value = "";
    this.#noteDraft();
    this.#warn("");
    this.#await(text, answer);
  }

  /** @param {string | undefined} phrase */
  async #react(phrase) {
    this.#warn("");
    const answer = await this.socket.send("chat", { phrase, seen: this.#feed.view.version });
    if (answer.type !== "refused") return;
    this.#warn(answer.message ?? "");
    this.onRefused?.(answer.message ?? "");
  }

  /**
   * @param {string} text
   * @param {Promise<Answer>} answering
   */
  async #await(text, answering) {
    /** @type {HTMLElement | undefined} */
    let mark;
    const slow = this.lifetime.setTimeout(
      () => {
        mark = this.#feed.showSending(text);
      },
      this.socket.online ? USUAL_ANSWER_MS : 0,
    );
    const answer = await answering;
    clearTimeout(slow);
    mark?.remove();
    if (answer.type !== "refused" || !this.input) return;
    this.input.value = `${text} ${this.input.value}`.trim();
    this.#noteDraft();
    this.#warn(answer.message ?? "");
    this.onRefused?.(answer.message ?? "");
  }

  /** @param {string} refusal */
  #warn(refusal) {
    const cost = this.#costs ? gettext("Silence! Each message costs you a card.") : "";
    for (const note of document.querySelectorAll("#chat-note")) setText(note, `${refusal} ${cost}`.trim());
    for (const note of document.querySelectorAll("#reactions-cost")) setText(note, cost);
    if (this.input) setText(byId("chat-send"), this.#costs ? `${gettext("Send")} +1` : gettext("Send"));
  }
}
