// The line that says what the table waits for, with its clock and the draw button.

import { byId, setText } from "../../web/dom.js";
import { gettext } from "../../web/i18n.js";
import { isMyTurn, isOver, offered, waysToTakeTheTurn } from "../shared/offers.js";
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
export function showPrompt(view, holding, instead) {
  byId("table").classList.toggle("my-turn", isMyTurn(view));
  byId("table").classList.toggle("slapping", isSlapping(view) || offered(view, "slap").length > 0);
  byId("table").classList.toggle("two-ways", waysToTakeTheTurn(view) > 1);
  const held = view.window?.kind === "cut" && view.turn === view.seat;
  const waiting = held ? gettext("Waiting for cuts…") : gettext("Playing in a moment…");
  setText(byId("prompt"), instead ?? (holding ? waiting : prompt(view)));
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
  if (offered(view, "pass").length) return gettext("Play it or keep it");
  if (view.drawn) return gettext("Play the card you drew");
  if (offered(view, "challenge").length) return gettext("A bluff?");
  if (!offered(view, "draw").length) return gettext("Your turn");
  if (!offered(view, "play").length) return gettext("Your turn: draw");
  return view.owed ? gettext("Your turn: answer or draw") : gettext("Your turn");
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
