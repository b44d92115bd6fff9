// The table's page: wires the parts together, and hands each new view to all of them.

import { Chat } from "../chat.js";
import { boot, bootOf, byId } from "../dom.js";
import { GameSocket } from "../game-socket.js";
import { fetchPage, redraw } from "../redraw.js";
import { Absence } from "./absence.js";
import { Alerts } from "./alerts.js";
import { animateEvents } from "./animations.js";
import { Hand } from "./hand.js";
import { listenToKeys } from "./keys.js";
import { Log, showInTicker } from "./log.js";
import { MoveController } from "./move-controller.js";
import { isOver, offered } from "./offers.js";
import { isChatVisible, noteUnread, openSheet, toast } from "./overlays.js";
import { showPiles } from "./piles.js";
import { showClock, showPrompt } from "./prompt.js";
import { showResult } from "./result.js";
import { Seats } from "./seats.js";
import { stopGuarding } from "./second-taps.js";
import { Slap } from "./slap.js";
import { showTip } from "./tips.js";

const CLOCK_TICK_MS = 200;
const STANDSTILL_TICK_MS = 1000;
const TURNS = ["played", "cut", "drew", "timed_out"];

const socket = new GameSocket(boot.view, Math.max(0, ...boot.story.map(({ number }) => number)), {
  onView,
  onSameView(view) {
    chat.show(view, true);
    log.showLastMove();
  },
  onConnected: (connected) => seats.showConnected(connected),
  onLateAnswer: (answer) => toast(answer.message ?? ""),
});
const controller = new MoveController(socket, showIntent);
const hand = new Hand((card) => closeOverlaysAnd(() => controller.tap(card)));
const seats = new Seats((move) => controller.sendNow(move));
const slap = new Slap((move) => controller.sendNow(move));
const chat = new Chat(socket, boot.view, (why) => isChatVisible() || toast(why));
const absence = new Absence(socket);
const alerts = new Alerts();
const log = new Log();

/**
 * @param {View} view
 * @param {Told[]} story
 * @param {boolean} caughtUp
 */
function onView(view, story, caughtUp) {
  if (!view.top) return location.reload(); // a broken game was ended, and has no cards to show
  const events = story.flatMap((told) => told.events);
  const someoneClosed = view.players.some(({ name }, seat) => name !== controller.view.players[seat].name);
  if (story.some(({ events: [first] }) => first?.seat !== view.seat && TURNS.includes(first?.kind))) stopGuarding();
  log.show(story, caughtUp);
  if (someoneClosed) fetchPage().then((page) => page?.getElementById("table") && log.retell(bootOf(page).story));
  show(view, events);
  if (!caughtUp) animateEvents(events, (seat) => (seat === view.seat ? byId("hand") : seats.avatar(seat)));

  const me = view.players[view.seat ?? -1]?.name;
  const aboutMe = view.notes.filter(({ kind, other }) => kind === "moderated" && other === me);
  if (aboutMe.some(({ version }) => version === view.version)) redraw("advisories");

  const heard = chat.show(view, caughtUp);
  if (heard.length && !isChatVisible()) {
    noteUnread(heard.length);
    showInTicker(heard.map(({ name, text }) => `${name}: “${text}”`).join(" "), true);
  }
}

/**
 * @param {View} view
 * @param {GameEvent[]} events
 */
function show(view, events) {
  slap.show(view);
  hand.show(view);
  seats.show(view, events);
  showPiles(view, events);
  controller.follow(view, events);
  showIntent();
  absence.show(view);
  showResult(view);
  showTip(view, events);
  alerts.show(view);
  if (isOver(view) || events.some(({ kind }) => kind === "slap_opened")) log.dismiss();
  byId("table").dataset.version = String(view.version);
}

function showIntent() {
  hand.showChosen((controller.pending ?? controller.chooser.moves[0])?.card);
  showPrompt(controller.view, controller.pending !== null);
}

/**
 * Whatever lies over the felt gives way when the player acts.
 * @param {() => void} act
 */
function closeOverlaysAnd(act) {
  openSheet();
  log.dismiss();
  act();
}

if (boot.view.seat !== null) {
  const draw = () => closeOverlaysAnd(() => controller.draw());
  byId("deck").addEventListener("click", draw);
  byId("draw").addEventListener("click", draw);
  byId("uno").addEventListener("click", () => controller.uno());
  byId("resign-confirm").addEventListener("click", () => closeOverlaysAnd(() => controller.sendNow({ do: "resign" })));
  listenToKeys({
    slap: (event) => slap.slap(event),
    move: (step) => (controller.chooser.moves.length ? controller.chooser : hand).moveFocus(step),
    back: () => closeOverlaysAnd(() => controller.cancel()),
    letters: {
      d: draw,
      u: () => controller.uno(),
      x: () => offered(controller.view, "cut").length && closeOverlaysAnd(() => controller.tap(controller.view.top)),
      c: () => offered(controller.view, "catch").map((move) => controller.sendNow(move)),
    },
  });
}

show(boot.view, []);
controller.resume();
toast(byId("toast").textContent ?? ""); // the server's word on the button that led here
setInterval(() => {
  // A vacation and a wait to lift a pause both run out with no new view.
  absence.show(controller.view);
  seats.show(controller.view, []);
}, STANDSTILL_TICK_MS);
setInterval(() => showClock(controller.view), CLOCK_TICK_MS);
