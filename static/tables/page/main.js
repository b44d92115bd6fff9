// The table's page: wires the parts together, and hands each new view to all of them.

import { isAttended, onTouchedAgain } from "../../web/attention.js";
import { byId, readBoot } from "../../web/dom.js";
import { gettext } from "../../web/i18n.js";
import { Lifetime } from "../../web/lifetime.js";
import { fetchPage } from "../../web/redraw.js";
import { stopAnimations } from "../shared/animations.js";
import { Chat } from "../shared/chat.js";
import { GameSocket } from "../shared/game-socket.js";
import { isOver, offered } from "../shared/offers.js";
import { showPiles } from "../shared/piles.js";
import { Seats } from "../shared/seats.js";
import { stopGuarding } from "../shared/second-taps.js";
import { keepAwakeFor } from "../shared/wake-lock.js";
import { Absence } from "./absence.js";
import { Alerts } from "./alerts.js";
import { Banners } from "./banners.js";
import { listenToControls } from "./controls.js";
import { Hand } from "./hand.js";
import { offerHandOnly } from "./hand-only.js";
import { Log, showInTicker } from "./log.js";
import { showMoments, showReactions, showTheDeal } from "./moments.js";
import { MoveController } from "./move-controller.js";
import { isChatVisible, Overlays } from "./overlays.js";
import { showPartnerHands } from "./partner-hands.js";
import { Planner } from "./planner.js";
import { Playback, viewAt } from "./playback.js";
import { Result } from "./result.js";
import { fetchTable, mayFollow } from "./series.js";
import { Slap } from "./slap.js";
import { Suggestions } from "./suggestions.js";
import { Tips } from "./tips.js";
import { TryAhead } from "./try-ahead.js";
import { showClock, showTurn } from "./turn.js";
import { Unread } from "./unread.js";

/**
 * What the parts of one table share.
 * @typedef {{ lifetime: Lifetime, boot: Boot, socket: GameSocket, overlays: Overlays, handover?: Handover }} Context
 */

const CLOCK_TICK_MS = 200;
const STANDSTILL_TICK_MS = 1000;
const MAX_MOVES_SHOWN = 12;
const TURNS = ["played", "cut", "drew", "timed_out", "kept", "challenged"];

/** @type {Mount} */
export function mount(swapPage, handover) {
  const lifetime = new Lifetime();
  lifetime.onEnd(stopAnimations);
  const boot = readBoot();
  // Whoever comes straight from the last game has not been away, so has missed no move and read no message.
  const present = handover?.fromLastGame
    ? { seen: lastMoveOf(boot), seen_version: boot.view.version, scenes: [], read: 0 }
    : {};
  new Table(lifetime, { ...boot, ...present }, swapPage, handover).start();
  return () => lifetime.end();
}

export class Table {
  /**
   * @param {Lifetime} lifetime
   * @param {Boot} boot
   * @param {SwapPage} swapPage
   * @param {Handover} [handover]
   */
  constructor(lifetime, boot, swapPage, handover) {
    const overlays = new Overlays(lifetime);
    overlays.openSheet(handover?.sheet); // before the chat is filled, since a hidden list cannot be scrolled
    const socket = new GameSocket(lifetime, boot.view, lastMoveOf(boot), {
      onView: (view, logText, caughtUp) => this.#onView(view, logText, caughtUp),
      onSameView: (view) => this.#onSameView(view),
      onConnected: (connected) => this.seats.showConnected(connected),
      onLateAnswer: (answer) => overlays.toast(answer.message ?? ""),
    });
    /** @type {Context} */
    const context = { lifetime, boot, socket, overlays, handover };
    const showIntent = () => this.#showIntent();
    const sendNow = (/** @type {Move} */ move) => void this.controller.sendNow(move);
    const overDays = boot.view.pace === "days" && boot.view.seat !== null;
    const triesAhead = overDays && boot.view.slap_mode === "ahead";

    this.context = context;
    this.swapPage = swapPage;
    this.overDays = overDays;
    this.controller = new MoveController(context, showIntent);
    this.hand = new Hand(lifetime, (card, planned) => this.#tap(card, planned));
    this.seats = new Seats(lifetime, boot.view, sendNow);
    this.slap = new Slap(lifetime, sendNow);
    this.chat = new Chat(context, (why) => isChatVisible() || overlays.toast(why));
    this.banners = new Banners(context, this.chat);
    this.absence = new Absence(context);
    this.alerts = new Alerts(lifetime);
    this.log = new Log(context);
    this.unread = new Unread(context);
    this.result = new Result(context);
    this.tips = new Tips(context);
    this.suggestions = new Suggestions(context);
    const onTurnedOff = () => this.suggestions.decline("plan-offer");
    this.planner = overDays ? new Planner(context, this.controller.chooser, showIntent, onTurnedOff) : null;
    this.playback = overDays ? new Playback(context, this.#showScene, this.#showAfterPlayback) : null;
    this.tryAhead = triesAhead ? new TryAhead(context) : null;
    /** The last move that has been on the table before the player's eyes. */
    this.watched = this.log.seen;
  }

  start() {
    const { lifetime, boot, overlays, handover } = this.context;
    const { view } = boot;
    if (view.seat !== null) listenToControls(lifetime, this);
    offerHandOnly(this.context);
    if (handover?.focus) document.getElementById(handover.focus)?.focus();
    if (!document.hidden && !offered(view, "slap").length && view.reflex !== "wait") {
      const after = this.playback?.cutShortAfter ?? null;
      if (after === null) this.playback?.play(boot.scenes.filter(({ number }) => number >= this.watched));
      else this.playback?.fetchAndPlay(view.id, after);
    }
    lifetime.on(document, "visibilitychange", () => this.#playMissed());
    onTouchedAgain(() => this.#playMissed(), lifetime.signal);
    this.#show(view, []);
    this.unread.show(view);
    if (!this.playback?.isOn) showTheDeal(boot, this.#placeOf);
    if (handover?.focus === "hand") this.hand.moveFocus(1);
    this.controller.resume();
    overlays.toast(byId("toast").textContent?.trim() ?? ""); // the server's word on the button that led here
    lifetime.setInterval(() => this.#showStandstill(), STANDSTILL_TICK_MS);
    lifetime.setInterval(() => showClock(this.controller.view), CLOCK_TICK_MS);
    if (handover?.fromLastGame && mayFollow(view)) this.#goToNextGame(view); // it ended while the line was down
  }

  /**
   * Whatever is open gives way when the player acts.
   * @param {() => void} action
   */
  act(action) {
    if (this.playback?.isOn) return this.playback.end();
    this.context.overlays.openSheet();
    this.log.dismiss();
    action();
  }

  /**
   * @param {string} card
   * @param {boolean} planned
   */
  #tap(card, planned) {
    if (this.planner?.wants(card) && !this.playback?.isOn) this.planner.tap(card, planned);
    else this.act(() => this.controller.tap(card));
  }

  /**
   * @param {View} view
   * @param {LogLine[]} logText
   * @param {boolean} caughtUp
   */
  #onView(view, logText, caughtUp) {
    if (!view.top) return location.reload(); // a broken game was ended, and has no cards to show
    const { playback, overDays } = this;
    const before = this.controller.view;
    // When the last person resigns, the rest of the game comes at once.
    const events = logText.slice(logText.length > MAX_MOVES_SHOWN ? -1 : 0).flatMap((told) => told.events);
    if (logText.some(({ events: [first] }) => first?.seat !== view.seat && TURNS.includes(first?.kind))) stopGuarding();
    this.log.show(logText, caughtUp);
    // A window is over in seconds, and the past can wait.
    if (offered(view, "slap").length || view.reflex === "wait") playback?.end();
    else if (caughtUp && logText.length) this.#playMissed();
    if (view.players.some(({ name }, seat) => name !== before.players[seat].name)) this.#retellLog();
    this.#show(view, events);
    if (!caughtUp && !playback?.isOn) showMoments(view, events, this.#placeOf);
    // So that no standing order cuts for them.
    if (overDays && offered(view, "cut").length && !playback?.isOn) this.context.socket.heartbeat();
    this.#showChat(view, logText, caughtUp);
    // Over days, someone who has yet to see how it ended goes on by the result's button.
    const sawTheEnd = !overDays || (isAttended() && !playback?.isOn);
    if (mayFollow(view) && !before.series?.next && sawTheEnd) this.#goToNextGame(view);
  }

  /** @param {View} view */
  #onSameView(view) {
    this.chat.show(view, true);
    this.unread.show(view);
    this.#show(view, []);
    if (!this.playback?.isOn) this.log.showLastMove();
  }

  /**
   * @param {View} view
   * @param {LogLine[]} logText
   * @param {boolean} caughtUp
   */
  #showChat(view, logText, caughtUp) {
    const said = this.chat.show(view, caughtUp);
    const bubbles = caughtUp || isOver(view) ? [] : showReactions(this.seats, view, said, logText);
    const heard = said.filter((line) => (line.seat === null || line.seat !== view.seat) && !bubbles.includes(line));
    this.unread.show(view, bubbles);
    if (heard.length && !isChatVisible() && !this.playback?.isOn) {
      showInTicker(heard.map(({ name, text }) => `${name}: “${text}”`).join(" "));
    }
  }

  async #retellLog() {
    const { lifetime } = this.context;
    const page = await lifetime.whileAlive(fetchPage(lifetime.signal));
    if (page?.getElementById("table")) this.log.retell(readBoot(page).story);
  }

  /** @param {View} view of a game whose series has gone on */
  async #goToNextGame(view) {
    const address = `/games/${view.series?.next}/`;
    const page = await fetchTable(this.context.lifetime, address);
    if (!page) return;
    await this.swapPage(page, address, () => ({
      fromLastGame: true,
      ...this.chat.handOver(),
      sheet: this.context.overlays.sheet,
      focus: document.activeElement?.closest("#result, #hand") ? "hand" : document.activeElement?.id,
    }));
  }

  /**
   * @param {View} view
   * @param {GameEvent[]} events
   */
  #show(view, events) {
    this.banners.follow(view);
    this.controller.follow(view, events, this.planner?.isOpen ?? false);
    byId("table").dataset.version = String(view.version);
    keepAwakeFor(view);
    if (this.playback?.isOn) return;
    if (isAttended()) this.watched = this.context.socket.lastMove;
    this.slap.show(view);
    if (offered(view, "slap").length && this.context.overlays.sheet === "reactions") this.context.overlays.openSheet();
    this.hand.show(view);
    showPartnerHands(view);
    this.seats.show(view, events);
    showPiles(view, events);
    this.planner?.follow(view);
    this.#showIntent();
    this.absence.show(view);
    this.tryAhead?.show(view);
    this.suggestions.show(view);
    this.result.show(view);
    this.tips.show(view, events);
    this.alerts.show(view);
  }

  #showIntent() {
    if (this.playback?.isOn) return;
    const { pending, unconfirmed, chooser, view } = this.controller;
    this.hand.showChosen((pending ?? unconfirmed ?? chooser.moves[0])?.card);
    this.hand.showPlan(this.planner?.entries ?? []);
    showTurn(view, pending !== null);
  }

  /** A vacation, a mute and a wait to lift a pause all run out with no new view. */
  #showStandstill() {
    this.banners.follow(this.controller.view);
    if (this.playback?.isOn) return;
    this.absence.show(this.controller.view);
    this.seats.show(this.controller.view, []);
  }

  /** @type {(seat: number) => Element} */
  #placeOf = (seat) => (seat === this.context.boot.view.seat ? byId("hand") : this.seats.avatar(seat));

  #playMissed() {
    const { gameId, lastMove } = this.context.socket;
    if (isAttended() && this.watched < lastMove) this.playback?.fetchAndPlay(gameId, this.watched);
  }

  /** @type {(scene: Scene) => void} */
  #showScene = (scene) => {
    const view = viewAt(this.controller.view, scene);
    this.watched = scene.number;
    if (this.planner?.isOpen) this.context.overlays.openSheet();
    byId("table").classList.remove("over");
    this.hand.show(view);
    showPartnerHands(view);
    this.hand.showPlan([]);
    this.seats.forgetSlap();
    this.seats.show(view, scene.events);
    showPiles(view, scene.events);
    showTurn(view, false, gettext("While you were gone…"));
    showInTicker(scene.lines.join(" "));
    showMoments(view, scene.events, this.#placeOf);
  };

  #showAfterPlayback = () => {
    this.seats.forgetSlap();
    this.#show(this.controller.view, []);
    this.log.showLastMove();
  };
}

/** @param {Boot} boot */
function lastMoveOf(boot) {
  return Math.max(0, ...boot.story.map(({ number }) => number));
}
