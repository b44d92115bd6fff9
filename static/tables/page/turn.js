// What the table waits for, its clock, and the ways to take a turn without a card.

import { byId, readBoot, setText } from "../../web/dom.js";
import { gettext } from "../../web/i18n.js";
import { isMyTurn, isOver, offered } from "../shared/offers.js";
import { msUntil } from "../shared/server-time.js";

const HURRY_SECONDS = 6;
const HOUR = 3600;
const weekdayAndTime = new Intl.DateTimeFormat(document.documentElement.lang, {
  weekday: "short",
  hour: "numeric",
  minute: "2-digit",
});

/**
 * @param {View} view
 * @param {boolean} holding whether a tap waits for the cut window, or for the server
 * @param {string} [instead] of the usual words
 */
export function showTurn(view, holding, instead) {
  byId("table").classList.toggle("my-turn", isMyTurn(view) && !view.paused_by);
  const held = view.window?.kind === "cut" && view.turn === view.seat;
  const waiting = held ? gettext("Waiting for cuts…") : gettext("Playing in a moment…");
  setText(byId("prompt"), instead ?? (holding ? waiting : prompt(view)));
  byId("prompt").classList.toggle("holding", holding);
  setText(byId("advice"), holding ? "" : advice(view));
  byId("advice").hidden = !byId("advice").textContent;
  const draw = byId("draw");
  draw.hidden = holding || !offered(view, "draw").length;
  draw.classList.toggle("primary", view.owed > 0 || !offered(view, "play").length);
  setText(draw, view.owed ? gettext("Draw %(count)s", { count: view.owed }) : gettext("Draw"));
  byId("pass").hidden = holding || !offered(view, "pass").length;
  byId("challenge").hidden = holding || !offered(view, "challenge").length;
  showClock(view);
}

/**
 * An offer of a try ahead can wait, so it does not count.
 * @param {View} view
 */
export function isSlapping(view) {
  return view.reflex !== null && !(view.slap_mode === "ahead" && view.reflex === "ready");
}

/** @param {View} view */
export function prompt(view) {
  if (isOver(view) || view.turn === null) return gettext("Game over");
  if (view.paused_by) return gettext("Paused");
  if (view.seat !== null && view.players[view.seat].bot) return gettext("A bot has your seat");
  if (isSlapping(view) && view.reflex !== "go") {
    return view.slap_mode === "ahead" ? gettext("Get ready") : gettext("Reflex slap");
  }
  if (view.window && view.window.kind !== "cut") {
    return offered(view, "slap").length ? gettext("Slap the pile!") : gettext("Who will be last?");
  }
  if (view.turn !== view.seat) {
    if (offered(view, "cut").length) return gettext("You can cut in!");
    return gettext("%(name)s’s turn", { name: view.players[view.turn].name });
  }
  return gettext("Your turn");
}

/** @param {View} view */
export function advice(view) {
  if (view.players[view.seat ?? -1]?.resigned && !isOver(view)) return gettext("You resigned. The game goes on.");
  if (!isMyTurn(view)) return "";
  if (view.handed_back) return readBoot().handed_back[view.handed_back];
  if (offered(view, "pass").length) return gettext("The card that you drew fits. Play it, or keep it and pass.");
  if (view.drawn) return gettext("Play the card that you drew.");
  if (offered(view, "challenge").length)
    return gettext("A +4 is a bluff if they held the colour. A wrong challenge costs you 2 more.");
  if (!offered(view, "play").length) return gettext("No card fits.");
  if (view.owed) return gettext("Answer with a raised card, or draw.");
  if (offered(view, "draw").length) return gettext("Play a raised card, or draw.");
  return view.has_moved ? "" : gettext("Tap a raised card to play it.");
}

/** @param {View} view */
export function showClock(view) {
  const end = view.window && view.window.kind !== "cut" ? view.window.closes_at : view.turn_ends_at;
  const seconds = end && !view.lesson ? Math.max(0, msUntil(end) / 1000) : null;
  const clock = byId("clock");
  setText(clock, end && seconds !== null ? timeLeft(Math.ceil(seconds), end) : "");
  clock.classList.toggle("hurry", seconds !== null && seconds < HURRY_SECONDS && isMyTurn(view));
  const share = view.turn_ends_at && seconds !== null ? Math.min(1, seconds / view.turn_seconds) : 1;
  /** @type {HTMLElement | null} */ (document.querySelector(".on-turn"))?.style.setProperty("--left", String(share));
}

/**
 * @param {number} seconds
 * @param {string} end
 */
function timeLeft(seconds, end) {
  // Quiet hours stretch a day's turn to some 34 hours, which as a countdown would look wrong.
  if (seconds > 8 * HOUR && seconds < 6 * 24 * HOUR) {
    return gettext("until %(time)s", { time: weekdayAndTime.format(new Date(end)) });
  }
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (hours >= 48) return `${Math.floor(hours / 24)}d${hours % 24}h`;
  if (hours) return `${hours}h${String(minutes % 60).padStart(2, "0")}`;
  return `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
}
