// Which messages the player has yet to read. The server remembers how far they got, for the lobby and other devices.

import { isAttended, onTouchedAgain } from "../../web/attention.js";
import { byId, setText } from "../../web/dom.js";
import { gettext } from "../../web/i18n.js";
import { isChatVisible } from "./overlays.js";

/** @import { Context } from "./main.js" */

export class Unread {
  #view;
  #read;
  #readAtFirst;

  /** @param {Context} context */
  constructor({ lifetime, socket, boot, overlays }) {
    this.#view = boot.view;
    this.#read = boot.read ?? boot.view.version;
    this.#readAtFirst = boot.read ?? 0;
    this.socket = socket;
    const look = () => this.show(this.#view);
    lifetime.on(overlays, "sheet", look);
    lifetime.on(document, "visibilitychange", look);
    onTouchedAgain(look, lifetime.signal);
    this.#markFirst();
  }

  /**
   * @param {View} view
   * @param {ChatLine[]} [bubbles] the lines that have just been shown at their seats
   */
  show(view, bubbles = []) {
    this.#view = view;
    const sawThemAll = bubbles.length > 0 && this.#lines().every((line) => bubbles.includes(line));
    if ((isChatVisible() || sawThemAll) && isAttended()) {
      this.#read = Math.max(this.#read, view.chat.at(-1)?.number ?? 0);
      if (view.seat !== null && this.#read > this.#readAtFirst) this.socket.markRead(this.#read);
    } else this.#markFirst();
    const count = this.#lines().length;
    setText(byId("unread"), count ? String(count) : "");
    byId("unread").hidden = !count;
  }

  #lines() {
    return this.#view.chat.filter(
      ({ number, seat }) => number > this.#read && (seat === null || seat !== this.#view.seat),
    );
  }

  /** The mark stays while they are being read. */
  #markFirst() {
    const [first] = this.#lines();
    if (!first) return;
    for (const line of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("#chat-lines li"))) {
      line.classList.toggle("unread-from", line.dataset.number === String(first.number));
      line.dataset.label = gettext("Unread");
    }
  }
}
