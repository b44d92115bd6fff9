// The table's page: wires the parts together, and hands each new view to all of them.

import { isAttended, onTouchedAgain } from "../../web/attention.js";
import { boot, bootOf, byId } from "../../web/dom.js";
import { gettext } from "../../web/i18n.js";
import { fetchPage, redraw } from "../../web/redraw.js";
import { Chat } from "../shared/chat.js";
import { GameSocket } from "../shared/game-socket.js";
import { offerNotifications } from "../shared/notification-offer.js";
import { offered } from "../shared/offers.js";
import { showPiles } from "../shared/piles.js";
import { Seats } from "../shared/seats.js";
import { stopGuarding } from "../shared/second-taps.js";
import { Slap } from "../shared/slap.js";
import { TryAhead } from "../shared/try-ahead.js";
import { keepAwakeFor } from "../shared/wake-lock.js";
import { Absence } from "./absence.js";
import { Alerts } from "./alerts.js";
import { Hand } from "./hand.js";
import { listenToKeys } from "./keys.js";
import { Log, showInTicker } from "./log.js";
import { showMoments, showTheDeal } from "./moments.js";
import { MoveController } from "./move-controller.js";
import { isChatVisible, openSheet, toast } from "./overlays.js";
import { Planner } from "./planner.js";
import { Playback, viewAt } from "./playback.js";
import { showClock, showPrompt } from "./prompt.js";
import { showReactions } from "./reactions.js";
import { showResult } from "./result.js";
import { mayFollow, turnPageInto } from "./series.js";
import { showTip } from "./tips.js";
import { Unread } from "./unread.js";

const CLOCK_TICK_MS = 200;
const STANDSTILL_TICK_MS = 1000;
const MAX_MOVES_SHOWN = 12;
const TURNS = ["played", "cut", "drew", "timed_out", "kept", "challenged"];

const socket = new GameSocket(boot.view, lastMoveOfThePage(), {
  onView,
  onSameView(view) {
    chat.show(view, true);
    unread.show(view);
    show(view, []);
    if (!playback?.isOn) log.showLastMove();
  },
  onConnected: (connected) => seats.showConnected(connected),
  onLateAnswer: (answer) => toast(answer.message ?? ""),
});
const controller = new MoveController(socket, showIntent);
const hand = new Hand((card, planned) =>
  closeOverlaysAnd(() => (planner?.wants(card) ? planner.tap(card, planned) : controller.tap(card))),
);
const seats = new Seats((move) => controller.sendNow(move));
const slap = new Slap((move) => controller.sendNow(move));
const chat = new Chat(socket, boot.view, (why) => isChatVisible() || toast(why));
const absence = new Absence(socket);
const alerts = new Alerts();
const log = new Log();
const unread = new Unread(socket);
const overDays = boot.view.pace === "days" && boot.view.seat !== null;
const planner = overDays ? new Planner(socket, controller.chooser, showIntent) : null;
const playback = overDays ? new Playback(showScene, showAfterPlayback) : null;
const tryAhead = overDays && boot.view.slap_mode === "ahead" ? new TryAhead(socket, toast) : null;
/** The last move that has been on the table before the player's eyes. */
let watched = log.seen;

/**
 * @param {View} view
 * @param {Told[]} story
 * @param {boolean} caughtUp
 */
function onView(view, story, caughtUp) {
  if (!view.top) return location.reload(); // a broken game was ended, and has no cards to show
  // When the last person resigns, the rest of the game comes at once.
  const events = story.slice(story.length > MAX_MOVES_SHOWN ? -1 : 0).flatMap((told) => told.events);
  const hasGoneOn = mayFollow(view) && !controller.view.series?.next;
  const someoneClosed = view.players.some(({ name }, seat) => name !== controller.view.players[seat].name);
  if (story.some(({ events: [first] }) => first?.seat !== view.seat && TURNS.includes(first?.kind))) stopGuarding();
  log.show(story, caughtUp);
  // A window is over in seconds, and the past can wait.
  if (offered(view, "slap").length || view.reflex === "wait") playback?.end();
  else if (caughtUp && story.length) playMissed();
  if (someoneClosed) fetchPage().then((page) => page?.getElementById("table") && log.retell(bootOf(page).story));
  show(view, events);
  if (!caughtUp && !playback?.isOn) showMoments(view, events, placeOf);
  if (overDays && offered(view, "cut").length && !playback?.isOn) socket.heartbeat(); // so no order cuts for them

  const me = view.players[view.seat ?? -1]?.name;
  const aboutMe = view.notes.filter(({ kind, other }) => kind === "moderated" && other === me);
  if (aboutMe.some(({ version }) => version === view.version)) {
    openSheet(); // since an open chat would cover the moderator's words
    redraw("advisories");
  }

  const said = chat.show(view, caughtUp);
  const bubbles = caughtUp ? [] : showReactions(seats, view, said, story);
  const heard = said.filter((line) => (line.seat === null || line.seat !== view.seat) && !bubbles.includes(line));
  unread.show(view, bubbles);
  if (heard.length && !isChatVisible() && !playback?.isOn) {
    showInTicker(heard.map(({ name, text }) => `${name}: “${text}”`).join(" "), true);
  }
  // Over days, someone who has yet to see how it ended goes on by the result's button.
  if (hasGoneOn && view.series?.next && (!overDays || (isAttended() && !playback?.isOn))) goOnWith(view.series.next);
}

function lastMoveOfThePage() {
  return Math.max(0, ...boot.story.map(({ number }) => number));
}

/** @param {number} gameId of the series' next game */
async function goOnWith(gameId) {
  if (!(await turnPageInto(gameId))) return;
  const wasOnTheResult = byId("result").contains(document.activeElement);
  socket.goOnWith(boot.view, lastMoveOfThePage());
  for (const part of [seats, log, unread, alerts, controller]) part.reset();
  chat.goOnWith(boot.view);
  show(boot.view, []);
  unread.show(boot.view);
  showTheDeal(placeOf);
  if (wasOnTheResult) hand.moveFocus(1);
  if (mayFollow(boot.view) && boot.view.series?.next) goOnWith(boot.view.series.next); // it ended while the line was down
}

/**
 * @param {View} view
 * @param {GameEvent[]} events
 */
function show(view, events) {
  controller.follow(view, events, planner?.isOpen ?? false);
  byId("table").dataset.version = String(view.version);
  keepAwakeFor(view);
  if (playback?.isOn) return;
  if (isAttended()) watched = socket.lastMove;
  slap.show(view);
  hand.show(view);
  seats.show(view, events);
  showPiles(view, events);
  planner?.follow(view);
  showIntent();
  absence.show(view);
  tryAhead?.show(view);
  showResult(view);
  showTip(view, events);
  alerts.show(view);
}

function showIntent() {
  if (playback?.isOn) return;
  hand.showChosen((controller.pending ?? controller.unconfirmed ?? controller.chooser.moves[0])?.card);
  hand.showPlan(planner?.entries ?? []);
  showPrompt(controller.view, controller.pending !== null);
}

/** @param {number} seat */
function placeOf(seat) {
  return seat === boot.view.seat ? byId("hand") : seats.avatar(seat);
}

function playMissed() {
  if (isAttended() && watched < socket.lastMove) playback?.fetchAndPlay(boot.view.id, watched);
}

/** @param {Scene} scene */
function showScene(scene) {
  const view = viewAt(controller.view, scene);
  watched = scene.number;
  planner?.open(false);
  hand.show(view);
  hand.showPlan([]);
  seats.forgetSlap();
  seats.show(view, scene.events);
  showPiles(view, scene.events);
  showPrompt(view, false, gettext("While you were gone…"));
  showInTicker(scene.lines.join(" "), false);
  showMoments(view, scene.events, placeOf);
}

function showAfterPlayback() {
  seats.forgetSlap();
  show(controller.view, []);
  log.showLastMove();
  byId("missed-lines").scrollTop = byId("missed-lines").scrollHeight;
}

/**
 * Whatever lies over the felt gives way when the player acts.
 * @param {() => void} act
 */
function closeOverlaysAnd(act) {
  if (playback?.isOn) return playback.end();
  openSheet();
  log.dismiss();
  act();
}

if (boot.view.seat !== null) {
  const draw = () =>
    closeOverlaysAnd(() => {
      planner?.open(false);
      controller.draw();
    });
  byId("deck").addEventListener("click", draw);
  byId("draw").addEventListener("click", draw);
  const choose = (/** @type {"pass" | "challenge"} */ verb) => () => closeOverlaysAnd(() => controller.choose(verb));
  byId("pass").addEventListener("click", choose("pass"));
  byId("challenge").addEventListener("click", choose("challenge"));
  byId("uno").addEventListener("click", () => controller.uno());
  byId("resign-confirm").addEventListener("click", () => closeOverlaysAnd(() => controller.sendNow({ do: "resign" })));
  listenToKeys({
    slap: (event) => slap.slap(event),
    move: (step) => (controller.chooser.moves.length ? controller.chooser : hand).moveFocus(step),
    back: () =>
      closeOverlaysAnd(() => {
        if (!controller.chooser.moves.length) planner?.open(false);
        controller.cancel();
      }),
    letters: {
      d: draw,
      p: choose("pass"),
      b: choose("challenge"),
      u: () => controller.uno(),
      x: () => offered(controller.view, "cut").length && closeOverlaysAnd(() => controller.tap(controller.view.top)),
      c: () => offered(controller.view, "catch").map((move) => controller.sendNow(move)),
    },
  });
}

if (!document.hidden && !offered(boot.view, "slap").length && boot.view.reflex !== "wait") {
  playback?.play(boot.scenes.filter(({ number }) => number >= watched));
}
document.addEventListener("visibilitychange", playMissed);
onTouchedAgain(playMissed);
show(boot.view, []);
unread.show(boot.view);
if (!playback?.isOn) showTheDeal(placeOf);
offerNotifications(boot.view);
controller.resume();
toast(byId("toast").textContent ?? ""); // the server's word on the button that led here
setInterval(() => {
  if (playback?.isOn) return;
  // A vacation and a wait to lift a pause both run out with no new view.
  absence.show(controller.view);
  seats.show(controller.view, []);
}, STANDSTILL_TICK_MS);
setInterval(() => showClock(controller.view), CLOCK_TICK_MS);
