// The waiting room: it keeps the list of players fresh, and gives way to the table at the deal.

import { Chat } from "../tables/shared/chat.js";
import { GameSocket } from "../tables/shared/game-socket.js";
import { guardLonger } from "../tables/shared/second-taps.js";
import { play } from "../tables/shared/sound.js";
import { keepAwakeFor } from "../tables/shared/wake-lock.js";
import { isAttended } from "../web/attention.js";
import { announce, readBoot } from "../web/dom.js";
import { gettext } from "../web/i18n.js";
import { Lifetime } from "../web/lifetime.js";
import { fetchPage, redraw } from "../web/redraw.js";
import { seatKey, session } from "../web/storage.js";

/** @type {Mount} */
export function mount(swapPage) {
  const lifetime = new Lifetime();
  const boot = readBoot();
  let seating = describe(boot.view);
  let seated = boot.view.players.length;
  let leaving = false;

  const socket = new GameSocket(lifetime, boot.view, 0, {
    onView(view, _logText, caughtUp) {
      chat.show(view, caughtUp);
      if (view.status !== "waiting") return leave();
      showOwnPart(view);
      if (partsOf(view) !== partsOf(boot.view)) return location.reload();
      if (describe(view) === seating) return;
      seating = describe(view);
      if (view.players.length > seated) play("sit");
      seated = view.players.length;
      announce(gettext("At the table: %(names)s.", { names: view.players.map(({ name }) => name).join(", ") }));
      redraw("settings", "seats", "next-step", "inviting", "bots-offer", "about", "options", "banners");
    },
    onSameView(view) {
      chat.show(view, true);
      showOwnPart(view);
    },
  });
  const chat = new Chat({ lifetime, socket, boot });

  /** @param {View} view */
  function showOwnPart(view) {
    keepAwakeFor(view);
    if (isAttended()) socket.markRead(view.chat.at(-1)?.number ?? 0);
  }

  async function leave() {
    if (leaving) return;
    leaving = true;
    const page = await fetchPage();
    if (!page?.getElementById("table-script")) return location.reload();
    await swapPage(page, location.href, () => ({
      chatBox: chat.input,
      // Or the next letters would be taken for the table's keys.
      ...(chat.input && isTyping() && { sheet: "chat", focus: "chat-text" }),
    }));
    guardLonger(); // the hand is dealt where the Start button was
  }

  // The host's tap must not load a page either. If the start is refused, `leave` reloads this one, which says why.
  lifetime.on(window, "submit", (event) => {
    const form = /** @type {HTMLFormElement} */ (event.target);
    if (!form.matches("#start-form, [data-deals]")) return;
    event.preventDefault();
    const sent = fetch(form.action, { method: "POST", body: new FormData(form), redirect: "manual" });
    lifetime.whileAlive(sent).then(leave, () => form.submit());
  });

  showOwnPart(boot.view);
  offerBots(lifetime, boot.view);
  return () => lifetime.end();
}

/**
 * Once the player has waited a while, in all, since a reload must not start the wait again.
 * @param {Lifetime} lifetime
 * @param {View} view
 */
function offerBots(lifetime, view) {
  const offer = document.getElementById("nobody-yet");
  if (!offer) return;
  const key = seatKey(view, "waiting-since");
  const since = session.get(key, Date.now());
  session.set(key, since);
  const reveal = () => {
    offer.hidden = false;
    announce(offer.querySelector("p")?.textContent ?? "");
  };
  lifetime.setTimeout(reveal, since + Number(offer.dataset.afterMs) - Date.now());
}

/** On a phone an empty box is not worth covering the first card for, and there are no keys to press by mistake. */
function isTyping() {
  const box = document.activeElement;
  if (!(box instanceof HTMLInputElement) || box.readOnly) return false;
  return box.value !== "" || matchMedia("(pointer: fine)").matches;
}

/** @param {View} view */
function describe(view) {
  return JSON.stringify([view.host, view.players, view.notes]);
}

/**
 * The settings that decide which parts the page has.
 * @param {View} view
 */
function partsOf(view) {
  return [view.pace, view.public].join();
}
