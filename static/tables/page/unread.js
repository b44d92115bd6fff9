// Which messages the player has yet to read. The server remembers how far they got, for the lobby and other devices.

import { isAttended, onTouchedAgain } from "../../web/attention.js";
import { boot, byId, setText } from "../../web/dom.js";
import { gettext } from "../../web/i18n.js";
import { isChatVisible } from "./overlays.js";

/** @import { GameSocket } from "../shared/game-socket.js" */

export class Unread {
  #view = boot.view;
  #read = boot.read ?? boot.view.version;

  /** @param {GameSocket} socket */
  constructor(socket) {
    this.socket = socket;
    const look = () => this.show(this.#view);
    document.querySelector("[data-opens=chat]")?.addEventListener("click", look);
    document.addEventListener("visibilitychange", look);
    onTouchedAgain(look);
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
      if (view.seat !== null && this.#read > (boot.read ?? 0)) this.socket.markRead(this.#read);
    } else this.#markFirst();
    const count = this.#lines().length;
    setText(byId("unread"), count ? String(count) : "");
    byId("unread").hidden = !count;
  }

  /** For a series' next game, whose messages are numbered afresh. */
  reset() {
    this.#read = 0;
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
