// Keeps a moderator's words on the table as fresh as the sanction that they tell of.

import { redraw } from "../../web/redraw.js";
import { isInFuture } from "../shared/offers.js";

/** @import { Context } from "./main.js" */
/** @import { Chat } from "../shared/chat.js" */

export class Banners {
  #version;
  #isMuted = false;

  /**
   * @param {Context} context
   * @param {Chat} chat
   */
  constructor({ lifetime, boot, overlays }, chat) {
    this.#version = boot.view.version;
    this.overlays = overlays;
    this.chat = chat;
    lifetime.on(document, "site-news", refresh);
  }

  /** @param {View} view */
  follow({ players, seat, notes, version, muted_until }) {
    const me = players[seat ?? -1]?.name;
    const isNew = notes.some((note) => note.kind === "moderated" && note.other === me && note.version > this.#version);
    const isLifted = this.#isMuted && !isInFuture(muted_until);
    this.#version = version;
    this.#isMuted = isInFuture(muted_until);
    if (isNew || isLifted) refresh();
    if (!isLifted) return;
    this.chat.forgetRefusal();
    this.overlays.toast("");
  }
}

function refresh() {
  redraw("banners", "asked-for");
}
