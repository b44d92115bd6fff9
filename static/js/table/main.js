// The table's page: wires the parts together, and hands each new view to all of them.

import { Chat } from "../chat.js";
import { boot, bootOf, byId } from "../dom.js";
import { Line } from "../line.js";
import { fetchPage, redraw } from "../redraw.js";
import { Absence } from "./absence.js";
import { Alerts } from "./alerts.js";
import { fly } from "./flights.js";
import { Hand } from "./hand.js";
import { listenToKeys } from "./keys.js";
import { Log, tick } from "./log.js";
import { Mover } from "./mover.js";
import { isOver, offered } from "./offers.js";
import { showPiles } from "./piles.js";
import { showClock, showPrompt } from "./prompt.js";
import { showResult } from "./result.js";
import { Seats } from "./seats.js";
import { stopGuarding } from "./second-taps.js";
import { chatIsInSight, noteUnread, openSheet } from "./sheets.js";
import { Slap } from "./slap.js";
import { showTip } from "./tips.js";
import { toast } from "./toast.js";

const CLOCK_TICK_MS = 200;
const STANDSTILL_TICK_MS = 1000;
const TURNS = ["played", "cut", "drew", "timed_out"];

const line = new Line(boot.view, Math.max(0, ...boot.story.map(({ number }) => number)), {
  onView,
  onSameView(view) {
    chat.show(view, true);
    log.tickLastMove();
  },
  onConnected: (connected) => seats.showConnected(connected),
  onLateAnswer: (answer) => toast(answer.message ?? ""),
});
const mover = new Mover(line, showIntent);
const hand = new Hand((card) => atTheTable(() => mover.tap(card)));
const seats = new Seats((move) => mover.gesture(move));
const slap = new Slap((move) => mover.gesture(move));
const chat = new Chat(line, boot.view, (why) => chatIsInSight() || toast(why));
const absence = new Absence(line);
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
  const someoneClosed = view.players.some(({ name }, seat) => name !== mover.view.players[seat].name);
  if (story.some(({ events: [first] }) => first?.seat !== view.seat && TURNS.includes(first?.kind))) stopGuarding();
  log.show(story, caughtUp);
  if (someoneClosed) fetchPage().then((page) => page?.getElementById("table") && log.retell(bootOf(page).story));
  show(view, events);
  if (!caughtUp) fly(events, (seat) => (seat === view.seat ? byId("hand") : seats.avatar(seat)));

  const me = view.players[view.seat ?? -1]?.name;
  const aboutMe = view.notes.filter(({ kind, other }) => kind === "moderated" && other === me);
  if (aboutMe.some(({ version }) => version === view.version)) redraw("advisories");

  const heard = chat.show(view, caughtUp);
  if (heard.length && !chatIsInSight()) {
    noteUnread(heard.length);
    tick(heard.map(({ name, text }) => `${name}: “${text}”`).join(" "), true);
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
  mover.follow(view, events);
  showIntent();
  absence.show(view);
  showResult(view);
  showTip(view, events);
  alerts.show(view);
  if (isOver(view) || events.some(({ kind }) => kind === "slap_opened")) log.dismiss();
  byId("table").dataset.version = String(view.version);
}

function showIntent() {
  hand.showChosen((mover.pending ?? mover.chooser.moves[0])?.card);
  showPrompt(mover.view, mover.pending !== null);
}

/**
 * Whatever lies over the felt gives way when the player acts.
 * @param {() => void} act
 */
function atTheTable(act) {
  openSheet();
  log.dismiss();
  act();
}

if (boot.view.seat !== null) {
  const draw = () => atTheTable(() => mover.draw());
  byId("deck").addEventListener("click", draw);
  byId("draw").addEventListener("click", draw);
  byId("uno").addEventListener("click", () => mover.uno());
  byId("resign-confirm").addEventListener("click", () => atTheTable(() => mover.gesture({ do: "resign" })));
  listenToKeys({
    slap: (event) => slap.slap(event),
    move: (step) => (mover.chooser.moves.length ? mover.chooser : hand).moveFocus(step),
    back: () => atTheTable(() => mover.cancel()),
    letters: {
      d: draw,
      u: () => mover.uno(),
      x: () => offered(mover.view, "cut").length && atTheTable(() => mover.tap(mover.view.top)),
      c: () => offered(mover.view, "catch").map((move) => mover.gesture(move)),
    },
  });
}

show(boot.view, []);
mover.resume();
toast(byId("toast").textContent ?? ""); // the server's word on the button that led here
setInterval(() => {
  // A vacation and a wait to lift a pause both run out with no new view.
  absence.show(mover.view);
  seats.show(mover.view, []);
}, STANDSTILL_TICK_MS);
setInterval(() => showClock(mover.view), CLOCK_TICK_MS);
