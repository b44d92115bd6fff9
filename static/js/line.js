// The socket. It reconnects by itself, and sends each frame again, under the same id, until it is answered.

import { byId } from "./dom.js";
import { forThisTab, keyAt } from "./memory.js";
import { noteServerTime } from "./server-time.js";

const HEARTBEAT_MS = 10_000;
const ANSWER_MS = 4000;
const RETRY_MS = [100, 500, 1000, 2000, 4000];
const NO_LONGER_WELCOME = 4403;

/**
 * @typedef {object} Listener
 * @property {(view: View, story: Told[], caughtUp: boolean) => void} onView
 * @property {(view: View) => void} onSameView the version is as it was, but whom the player blocks may not be
 * @property {(seats: number[]) => void} [onConnected]
 * @property {(answer: Answer) => void} [onLateAnswer] to a frame that was sent before a reload
 */

export class Line {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<string, (answer: Answer) => void>} */
  #waiting = new Map();
  /** @type {Record<string, any>} */
  #unanswered;
  #failures = 0;
  #online = false;
  #patience = 0;
  #retry = 0;
  #key;
  #closing = new AbortController();

  /**
   * @param {View} view
   * @param {number} told the last move that the page has
   * @param {Listener} listener
   */
  constructor(view, told, listener) {
    this.gameId = view.id;
    this.version = view.version;
    this.told = told;
    this.listener = listener;
    this.#key = keyAt(view, "unanswered");
    this.#unanswered = forThisTab.get(this.#key, {});
    noteServerTime(view.now);
    this.#connect();
    const { signal } = this.#closing;
    const heartbeats = setInterval(() => this.#heartbeat(), HEARTBEAT_MS);
    signal.addEventListener("abort", () => clearInterval(heartbeats));
    document.addEventListener("visibilitychange", () => this.#check(), { signal });
    addEventListener("online", () => this.#check(), { signal });
    addEventListener("offline", () => this.#drop(), { signal });
  }

  get online() {
    return this.#online;
  }

  /** What is unanswered stays remembered, for the next line to send. */
  close() {
    this.#closing.abort();
    this.#drop();
    clearTimeout(this.#retry);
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
   * @param {"move" | "chat" | "orders" | "back" | "reflex"} type
   * @param {object} body
   * @returns {Promise<Answer>}
   */
  send(type, body) {
    // `crypto.randomUUID` is missing on plain HTTP, which is how a home network reaches the site.
    const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
    this.#unanswered[id] = { type, [type]: { ...body, id } };
    this.#remember();
    this.#transmit(this.#unanswered[id]);
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  #connect() {
    clearTimeout(this.#retry);
    const address = `${location.origin.replace("http", "ws")}/ws/games/${this.gameId}/page/?since=${this.told}&version=${this.version}`;
    this.#socket = new WebSocket(address);
    this.#socket.onmessage = (message) => this.#receive(JSON.parse(message.data));
    this.#socket.onclose = ({ code }) =>
      code === NO_LONGER_WELCOME ? location.assign(`/?from=${this.gameId}`) : this.#drop();
    this.#expectAnswer(2 * ANSWER_MS);
  }

  #drop() {
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
    this.#stopExpecting();
    this.#setOnline(false);
    const wait = RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)];
    this.#retry = setTimeout(() => this.#connect(), wait * (0.75 + Math.random() / 2));
    if (this.#failures % RETRY_MS.length === 0) reloadIfShutOut();
  }

  #check() {
    if (this.#socket) this.#heartbeat();
    else this.#connect();
  }

  #heartbeat() {
    this.#transmit({ type: "heartbeat", visible: !document.hidden });
  }

  /** @param {object} frame */
  #transmit(frame) {
    if (!this.#online) return;
    this.#socket?.send(JSON.stringify(frame));
    this.#expectAnswer(ANSWER_MS);
  }

  /**
   * After a phone's sleep a socket can look open and be dead. Silence is the only sign.
   * @param {number} ms
   */
  #expectAnswer(ms) {
    this.#patience ||= setTimeout(() => this.#drop(), ms);
  }

  #stopExpecting() {
    clearTimeout(this.#patience);
    this.#patience = 0;
  }

  /** @param {any} frame */
  #receive(frame) {
    this.#stopExpecting();
    if (frame.type === "view") this.#show(frame.view, frame.story);
    else if (frame.type === "heartbeat") noteServerTime(frame.now);
    else if (frame.type === "connected") this.listener.onConnected?.(frame.seats);
    else if (frame.type === "ack" || frame.type === "refused") this.#answer(frame);
  }

  /**
   * @param {View} view
   * @param {Told[]} story
   */
  #show(view, story) {
    const caughtUp = !this.#online;
    noteServerTime(view.now);
    if (caughtUp) {
      this.#failures = 0;
      this.#setOnline(true);
      for (const frame of Object.values(this.#unanswered)) this.#transmit(frame);
      this.#heartbeat();
    }
    if (view.version === this.version) this.listener.onSameView(view);
    if (view.version <= this.version) return;
    this.version = view.version;
    this.told = Math.max(this.told, ...story.map(({ number }) => number));
    this.listener.onView(view, story, caughtUp);
  }

  /** @param {Answer} answer */
  #answer(answer) {
    delete this.#unanswered[answer.id];
    this.#remember();
    (this.#waiting.get(answer.id) ?? this.listener.onLateAnswer)?.(answer);
    this.#waiting.delete(answer.id);
  }

  #remember() {
    forThisTab.set(this.#key, this.#unanswered);
  }

  /** @param {boolean} online */
  #setOnline(online) {
    this.#online = online;
    byId("offline").hidden = online;
    document.body.dataset.line = online ? "online" : "offline";
  }
}

/** A refused socket looks just like a dead line. The page itself tells if the login or the seat is gone. */
async function reloadIfShutOut() {
  const answer = await fetch(location.href, { method: "HEAD", redirect: "manual" }).catch(() => null);
  if (answer?.type === "opaqueredirect" || answer?.status === 404) location.reload();
}
