// The socket. It reconnects by itself, and sends each frame again, under the same id, until it is answered.

import { isAttended, onTouchedAgain } from "../../web/attention.js";
import { byId } from "../../web/dom.js";
import { forgetSeat, seatKey, session } from "../../web/storage.js";
import { countOwnGame, showWaiting, TIME_ZONE } from "../../web/waiting.js";
import { noteServerTime } from "./server-time.js";

const HEARTBEAT_MS = 10_000;
const ANSWER_MS = 4000;
const RETRY_MS = [100, 500, 1000, 2000, 4000];
const CLOSE_FORBIDDEN = 4403;
const FRAMES = 2; // as in `page_sockets.py`

/**
 * @typedef {object} Handlers
 * @property {(view: View, logText: LogLine[], caughtUp: boolean) => void} onView
 * @property {(view: View) => void} onSameView the version is as it was, but the player's plan, try or blocks may not be
 * @property {(seats: number[]) => void} [onConnected]
 * @property {(answer: Answer) => void} [onLateAnswer] to a frame that was sent before a reload
 */

export class GameSocket {
  /** @type {WebSocket | null} */
  #webSocket = null;
  /** @type {Map<string, (answer: Answer) => void>} */
  #waiting = new Map();
  /** @type {Record<string, any>} */
  #unanswered;
  #failures = 0;
  #online = false;
  #answerTimer = 0;
  #retryTimer = 0;
  #key;
  #lifetime;
  #read = 0;
  /** @type {View} The last that this connection has brought, which the next frame's changes apply to. */
  #view;
  #views = 0;

  /**
   * @param {Lifetime} lifetime
   * @param {View} view
   * @param {number} lastMove the last move that the page has
   * @param {Handlers} handlers
   */
  constructor(lifetime, view, lastMove, handlers) {
    this.#lifetime = lifetime;
    this.#view = view;
    this.gameId = view.id;
    this.version = view.version;
    this.lastMove = lastMove;
    this.handlers = handlers;
    this.#key = seatKey(view, "unanswered");
    this.#unanswered = session.get(this.#key, {});
    noteServerTime(view.now);
    this.#connect();
    lifetime.setInterval(() => this.heartbeat(), HEARTBEAT_MS);
    lifetime.on(document, "visibilitychange", () => this.#check());
    onTouchedAgain(() => this.heartbeat(), lifetime.signal);
    lifetime.on(window, "online", () => this.#check());
    lifetime.on(window, "offline", () => this.#drop());
    // What is unanswered stays remembered, for this game's next socket to send.
    lifetime.onEnd(() => this.#close());
  }

  get online() {
    return this.#online;
  }

  /**
   * Forgets the frames that have no answer yet, so that they are never sent again.
   * @returns {any[]} those frames
   */
  withdraw() {
    const frames = Object.values(this.#unanswered);
    this.#unanswered = {};
    this.#store();
    return frames;
  }

  /**
   * Takes over the frames that were sent before this page was loaded, and have no answer yet.
   * @param {"move" | "chat"} type
   * @returns {[any, Promise<Answer>][]} each one's body and answer
   */
  resume(type) {
    const frames = Object.entries(this.#unanswered).filter(([, frame]) => frame.type === type);
    return frames.map(([id, frame]) => [frame[type], new Promise((resolve) => this.#waiting.set(id, resolve))]);
  }

  /**
   * @param {"move" | "chat" | "orders" | "plan" | "back" | "reflex"} type
   * @param {object} body
   * @returns {Promise<Answer>}
   */
  send(type, body) {
    // `crypto.randomUUID` is missing on plain HTTP, which is how a home network reaches the site.
    const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
    this.#unanswered[id] = { type, [type]: { ...body, id } };
    this.#store();
    this.#transmit(this.#unanswered[id]);
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  #connect() {
    clearTimeout(this.#retryTimer);
    const query = `frames=${FRAMES}&since=${this.lastMove}&version=${this.version}&${TIME_ZONE}`;
    const address = `${location.origin.replace("http", "ws")}/ws/games/${this.gameId}/page/?${query}`;
    this.#views = 0;
    this.#webSocket = new WebSocket(address);
    this.#webSocket.onmessage = (message) => this.#receive(JSON.parse(message.data));
    this.#webSocket.onclose = ({ code }) =>
      code === CLOSE_FORBIDDEN ? location.assign(`/?from=${this.gameId}`) : this.#drop();
    this.#expectAnswer(2 * ANSWER_MS);
  }

  #close() {
    if (!this.#webSocket) return;
    this.#webSocket.onmessage = this.#webSocket.onclose = null;
    this.#webSocket.close();
    this.#webSocket = null;
    this.#stopExpecting();
    this.#setOnline(false);
  }

  #drop() {
    if (!this.#webSocket) return;
    this.#close();
    const wait = RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)];
    this.#retryTimer = this.#lifetime.setTimeout(() => this.#connect(), wait * (0.75 + Math.random() / 2));
    if (this.#failures >= RETRY_MS.length) leaveIfShutOut(this.#view);
  }

  #check() {
    if (this.#webSocket) this.heartbeat();
    else this.#connect();
  }

  heartbeat() {
    this.#transmit({ type: "heartbeat", visible: isAttended(), read: this.#read });
  }

  /** @param {number} number of the last message that the player has had before their eyes */
  markRead(number) {
    if (number <= this.#read) return;
    this.#read = number;
    this.heartbeat();
  }

  /** @param {object} frame */
  #transmit(frame) {
    if (!this.#online) return;
    // One that is closing is still online until its `onclose`.
    if (this.#webSocket?.readyState === WebSocket.OPEN) this.#webSocket.send(JSON.stringify(frame));
    this.#expectAnswer(ANSWER_MS);
  }

  /**
   * After a phone's sleep a socket can look open and be dead. Silence is the only sign.
   * @param {number} ms
   */
  #expectAnswer(ms) {
    this.#answerTimer ||= this.#lifetime.setTimeout(() => this.#drop(), ms);
  }

  #stopExpecting() {
    clearTimeout(this.#answerTimer);
    this.#answerTimer = 0;
  }

  /** @param {any} frame */
  #receive(frame) {
    this.#stopExpecting();
    // A frame of changes has been lost. A new connection starts with a whole view.
    if ((frame.n ?? this.#views) !== this.#views || (frame.type === "waiting" && !this.#views)) this.#drop();
    else if (frame.type === "view") this.#show(frame.view, frame.story ?? []);
    else if (frame.type === "changes") this.#show(withChanges(this.#view, frame.changes), frame.story ?? []);
    else if (frame.type === "waiting") showWaiting(frame);
    else if (frame.type === "heartbeat") noteServerTime(frame.now);
    else if (frame.type === "connected") this.handlers.onConnected?.(frame.seats);
    else if (frame.type === "ack" || frame.type === "refused") this.#answer(frame);
  }

  /**
   * @param {View} view
   * @param {LogLine[]} logText
   */
  #show(view, logText) {
    const caughtUp = !this.#online;
    if (this.#failures && !followsFrom(view, this.#view)) return this.#startAfresh();
    this.#view = view;
    this.#views++;
    countOwnGame(view);
    noteServerTime(view.now);
    if (caughtUp) {
      this.#failures = 0;
      this.#setOnline(true);
      for (const [id, frame] of Object.entries(this.#unanswered)) {
        // A try that began now would find its player no longer ready.
        if (frame.type === "reflex") this.#answer({ type: "refused", id });
        else this.#transmit(frame);
      }
      this.heartbeat();
    }
    if (view.version === this.version) this.handlers.onSameView(view);
    if (view.version <= this.version) return;
    this.version = view.version;
    this.lastMove = Math.max(this.lastMove, ...logText.map(({ number }) => number));
    this.handlers.onView(view, logText, caughtUp);
  }

  /** What this page has shown, remembered or has yet to send is of a game that the site no longer has. */
  #startAfresh() {
    this.#lifetime.end();
    forgetSeat(this.#view);
    location.reload();
  }

  /** @param {Answer} answer */
  #answer(answer) {
    delete this.#unanswered[answer.id];
    this.#store();
    (this.#waiting.get(answer.id) ?? this.handlers.onLateAnswer)?.(answer);
    this.#waiting.delete(answer.id);
  }

  #store() {
    session.set(this.#key, this.#unanswered);
  }

  /** @param {boolean} online */
  #setOnline(online) {
    this.#online = online;
    byId("offline").hidden = online;
    document.body.dataset.line = online ? "online" : "offline";
  }
}

/**
 * @param {View} view
 * @param {any} changes its `players` is the new list, or the changes to each by seat
 * @returns {View}
 */
function withChanges(view, { players = {}, ...others }) {
  const seats = Array.isArray(players) ? players : view.players.map((seat, at) => ({ ...seat, ...players[at] }));
  return { ...view, ...others, players: seats };
}

/**
 * A site that is restored from a backup takes a game back to an earlier move, or gives its id to another.
 * @param {View} view
 * @param {View} last
 */
function followsFrom(view, last) {
  return view.version >= last.version && (!last.seed_hash || view.seed_hash === last.seed_hash);
}

/**
 * A refused socket looks just like a dead connection. The page itself tells if the login, the seat or the game is gone.
 * @param {View} view
 */
async function leaveIfShutOut(view) {
  const answer = await fetch(location.href, { method: "HEAD", redirect: "manual" }).catch(() => null);
  if (answer?.type === "opaqueredirect") location.reload();
  if (answer?.status !== 404) return;
  forgetSeat(view);
  location.replace(view.tournament ? `/tournaments/${view.tournament}/?onward=1` : `/?from=${view.id}`);
}
