// Playing over days: coming back, the reflex slap's "ready", a pause, and telling whoever is awaited.

import { byId, setText } from "../../web/dom.js";
import { gettext } from "../../web/i18n.js";
import { offerToShare, pointAtWhatsApp } from "../../web/share.js";
import { isInFuture, isOver } from "../shared/offers.js";
import { msUntil } from "../shared/server-time.js";

/** @import { Context } from "./main.js" */

const when = new Intl.DateTimeFormat(document.documentElement.lang, {
  day: "numeric",
  month: "short",
  hour: "numeric",
  minute: "2-digit",
});

const LAST_SIGN_MS = 2000; // see `deciding/alone.py`

export class Absence {
  #signTimer = 0;

  /** @param {Context} context */
  constructor({ lifetime, socket, overlays }) {
    this.lifetime = lifetime;
    this.socket = socket;
    /** @type {typeof socket.send} */
    const send = async (type, body) => {
      const answer = await socket.send(type, body);
      overlays.toast(answer.message ?? "");
      return answer;
    };
    lifetime.on(document.getElementById("back"), "click", () => send("back", {}));
    lifetime.on(document.getElementById("ready"), "click", () => send("reflex", { seen: socket.version }));
  }

  /** @param {View} view */
  show(view) {
    setText(byId("standstill"), standstill(view));
    byId("standstill").hidden = !byId("standstill").textContent;
    if (view.seat === null) return;

    const me = view.players[view.seat];
    const playing = !isOver(view) && !me.resigned;
    byId("away").hidden = !(playing && me.away && !me.bot);
    setText(byId("away-why"), whyAway(view));
    byId("reflex").hidden = view.reflex !== "ready" || view.slap_mode === "ahead" || me.away;
    byId("trying").hidden = view.reflex !== "wait" && view.reflex !== "go";
    if (view.lesson) return;
    if (!view.public) showPauseButtons(view, playing && !me.bot);
    showNudges(view);
    this.#keepALoneGameGoing(view);
  }

  /**
   * It waits for a page that gives no sign as a clock runs out, and goes on at the next sign.
   * @param {View} view
   */
  #keepALoneGameGoing(view) {
    clearTimeout(this.#signTimer);
    if (!isWaitedFor(view)) return;
    const endsAt = view.window?.kind === "slap" ? view.window.closes_at : view.turn === view.seat && view.turn_ends_at;
    if (view.paused_by === "absence") this.socket.heartbeat();
    else if (endsAt)
      this.#signTimer = this.lifetime.setTimeout(() => this.socket.heartbeat(), msUntil(endsAt) - LAST_SIGN_MS);
  }
}

/** @param {View} view */
function isWaitedFor({ pace, players, seat }) {
  return pace === "live" && players.every(({ level, away }, at) => (at === seat ? !away : level));
}

/** @param {View} view */
function showNudges(view) {
  const others = view.awaited.filter((seat) => seat !== view.seat).map((seat) => view.players[seat]);
  const onTurn = view.turn === null || view.turn === view.seat ? null : view.players[view.turn];
  const gone = onTurn?.away && !onTurn.bot && !isOver(view) && view.window?.kind !== "reflex" ? onTurn : null;
  const awaited = view.pace === "days" ? others[0] : null;
  const whom = awaited ?? gone;
  const nudge = byId("nudge");
  const tell = document.getElementById("tell");
  nudge.hidden = !whom;
  if (tell) tell.hidden = !awaited;
  if (!whom) return;
  const words =
    view.window?.kind === "reflex"
      ? gettext("%(name)s, a 9 is waiting for your slap at UNO!", whom)
      : gettext("%(name)s, it is your turn at UNO!", whom);
  setText(nudge, gettext("Tell %(name)s", whom));
  offerToShare(nudge, words);
  if (!tell) return;
  setText(tell, gettext("Tell %(name)s on WhatsApp", whom));
  pointAtWhatsApp(tell, words);
}

/** @param {View} view */
function whyAway(view) {
  return view.timeouts >= 2
    ? gettext("You ran out of time twice, so a bot takes your turns.")
    : gettext("A bot has been taking your turns while you were away.");
}

/**
 * @param {View} view
 * @param {boolean} playing
 */
function showPauseButtons(view, playing) {
  const hosting = playing && view.host === view.seat && !view.paused_by;
  const left = view.pauses_left;
  byId("pause").hidden = !hosting || left === 0;
  byId("more-time").hidden = !hosting || (left === 0 && view.turn === view.seat);
  byId("resume").hidden = !playing || !mayResume(view);
  const from = view.pause?.liftable_from ?? null;
  let words = "";
  if (hosting && left !== null)
    words = gettext("Pauses left: %(left)s. Adding time to your own turn uses one.", { left });
  if (playing && !mayResume(view) && isInFuture(from))
    words = gettext("Any player can resume it from %(time)s.", { time: at(from) });
  setText(byId("pauses-left"), words);
  byId("pauses-left").hidden = !words;
}

/** @param {View} view */
function mayResume(view) {
  const from = view.pause?.liftable_from;
  return view.paused_by === "host" && view.seat !== null && (view.host === view.seat || (from && !isInFuture(from)));
}

/**
 * Why no clock is running, if it is for more than a moment.
 * @param {View} view
 */
function standstill(view) {
  if (view.pause) return pauseInWords(view, view.pause);
  if (view.turn === null || !isInFuture(view.resting_until)) return "";
  const { vacation_until } = view.players[view.turn];
  if (isInFuture(vacation_until)) return gettext("On vacation until %(time)s", { time: at(vacation_until) });
  // A player's own deadline says more, and allows for their quiet hours.
  return view.turn === view.seat ? "" : gettext("The clock sleeps until %(time)s", { time: at(view.resting_until) });
}

/**
 * @param {View} view
 * @param {NonNullable<View["pause"]>} pause
 */
function pauseInWords(view, { name, until }) {
  if (view.paused_by === "moderator") return gettext("A moderator paused the game, until they resume it.");
  if (view.paused_by === "organiser") return gettext("An organiser paused the tournament.");
  const values = { name, time: at(until) };
  if (view.paused_by === "absence" && isWaitedFor(view))
    return gettext("The game waits for you until %(time)s.", values);
  if (view.paused_by === "absence") return gettext("Everyone is away. The game waits until %(time)s.", values);
  return gettext("By %(name)s, until %(time)s", values);
}

/** @param {string | null} time */
function at(time) {
  return when.format(new Date(time ?? 0));
}
