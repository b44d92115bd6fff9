// The waiting room: it keeps the list of players fresh, and gives way to the table at the deal.

import { Chat } from "../tables/shared/chat.js";
import { GameSocket } from "../tables/shared/game-socket.js";
import { offerNotifications } from "../tables/shared/notification-offer.js";
import { guardLonger } from "../tables/shared/second-taps.js";
import { Slap } from "../tables/shared/slap.js";
import { play } from "../tables/shared/sound.js";
import { TryAhead } from "../tables/shared/try-ahead.js";
import { keepAwakeFor } from "../tables/shared/wake-lock.js";
import { isAttended } from "../web/attention.js";
import { announce, boot, byId } from "../web/dom.js";
import { gettext } from "../web/i18n.js";
import { redraw } from "../web/redraw.js";
import { offerToShare } from "../web/share.js";
import { seatKey, session } from "../web/storage.js";
import { becomeTable } from "./deal.js";

let seating = describe(boot.view);
let seated = boot.view.players.length;

const socket = new GameSocket(boot.view, 0, {
  onView(view, _story, caughtUp) {
    chat.show(view, caughtUp);
    if (view.status !== "waiting") return leave();
    showOwnPart(view);
    if (partsOf(view) !== partsOf(boot.view)) return location.reload();
    if (describe(view) === seating) return;
    seating = describe(view);
    if (view.players.length > seated) play("sit");
    seated = view.players.length;
    announce(gettext("At the table: %(names)s.", { names: view.players.map(({ name }) => name).join(", ") }));
    redraw("settings", "seats", "played-with", "bots-offer", "advisories");
  },
  onSameView(view) {
    chat.show(view, true);
    showOwnPart(view);
  },
});
const chat = new Chat(socket, boot.view);
const takesTries = document.getElementById("try") !== null;
const tryAhead = takesTries ? new TryAhead(socket, announce) : null;
const slap = takesTries ? new Slap((move) => socket.send("move", move)) : null;
let leaving = false;

/** @param {View} view */
function showOwnPart(view) {
  keepAwakeFor(view);
  tryAhead?.show(view);
  slap?.show(view);
  if (view.reflex === "wait") byId("slap").focus();
  if (isAttended()) socket.markRead(view.chat.at(-1)?.number ?? 0);
}

showOwnPart(boot.view);
offerNotifications(boot.view);
offerBots();

/** Once the player has waited a while, in all, since a reload must not start the wait again. */
function offerBots() {
  const offer = document.getElementById("nobody-yet");
  if (!offer) return;
  const key = seatKey(boot.view, "waiting-since");
  const since = session.get(key, Date.now());
  session.set(key, since);
  const reveal = () => {
    offer.hidden = false;
    announce(offer.querySelector("p")?.textContent ?? "");
  };
  setTimeout(reveal, since + Number(offer.dataset.afterMs) - Date.now());
}

function leave() {
  if (leaving) return;
  leaving = true;
  becomeTable(() => socket.close()).then(guardLonger); // the hand is dealt where the Start button was
}

// The host's tap must not load a page either. If the start is refused, `leave` reloads this one, which says why.
addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.matches("#start-form, [data-deals]")) return;
  event.preventDefault();
  fetch(form.action, { method: "POST", body: new FormData(form), redirect: "manual" }).then(leave, () => form.submit());
});

/** @param {View} view */
function describe(view) {
  return JSON.stringify([view.host, view.players, view.notes]);
}

/**
 * The settings that decide which parts the page has.
 * @param {View} view
 */
function partsOf(view) {
  return [view.pace, view.slap_mode, view.public].join();
}

const share = document.getElementById("share");
if (share) offerToShare(share, gettext("Come and play UNO with me!"));
