// Four people at a live table with every house rule. Each has the socket and the heartbeats of a real page.
const { setTimeout: sleep } = require("node:timers/promises");
const { Table } = require("./uno-table.js");

const HEARTBEAT_MS = 10_000;
const HEARTBEAT = JSON.stringify({ type: "heartbeat", visible: true });
// By kind of move: the chance that a person makes it, and the least and most seconds that it takes them.
const HABITS = {
  slap: [0.93, 0.3, 0.9],
  cut: [0.6, 0.6, 1.4],
  uno: [1, 0.5, 2],
  catch: [0.5, 0.5, 2],
  play: [1, 0.5, 2.5],
  draw: [1, 0.5, 2.5],
};
const CHAT_WITH_A_MOVE = 0.03;

const between = (least, most) => least + Math.random() * (most - least);
const clock = () => performance.timeOrigin + performance.now();

function withChanges(view, { players = {}, ...rest }) {
  const seats = Array.isArray(players) ? players : view.players.map((seat, at) => ({ ...seat, ...players[at] }));
  return { ...view, ...rest, players: seats };
}

class People extends Table {
  timers = [];
  sentAt = new Map();

  constructor(settings, number, tally) {
    super(settings, number);
    this.tally = tally;
  }

  async sitDown() {
    await this.deal();
    this.tokens.forEach(async (_, seat) => {
      await sleep(between(0, HEARTBEAT_MS));
      setInterval(() => this.sockets[seat]?.send(HEARTBEAT), HEARTBEAT_MS);
    });
  }

  async deal() {
    this.held = []; // when the last of the four sockets came to hold each version
    this.timed = [];
    await super.deal({}, "page/");
    for (const socket of this.sockets) socket.send(HEARTBEAT);
    this.views.forEach((view) => this.plan(view));
  }

  receive(seat, frame, bytes) {
    this.tally.bytes += bytes;
    if (frame.type === "ack") {
      this.timed.push({ kind: "moves", version: frame.version, from: this.sentAt.get(frame.id) });
    } else if (frame.type === "view" || frame.type === "changes") {
      const before = this.views[seat];
      const view = frame.view ?? withChanges(before, frame.changes);
      this.tally.views++;
      this.views[seat] = view;
      if (!this.sockets.length) return;
      this.held.push({ version: Math.min(...this.views.map(({ version }) => version)), at: clock() });
      const closesAt = before.window && Date.parse(before.window.closes_at);
      if (seat === 0 && closesAt && closesAt <= Date.parse(view.now)) {
        this.timed.push({ kind: "deadlines", version: view.version, from: closesAt });
      }
      this.plan(view);
      if (seat === 0 && view.status === "finished" && before.status !== "finished") setTimeout(() => this.deal(), 3000);
    }
    this.sentAt.delete(frame.id);
    this.timed = this.timed.filter(({ kind, version, from }) => {
      const held = this.held.find((each) => each.version >= version);
      if (held) this.tally[kind].push(held.at - from);
      return !held;
    });
  }

  plan({ seat, legal }) {
    clearTimeout(this.timers[seat]);
    const kind = Object.keys(HABITS).find(
      (kind) => legal.some((move) => move.do === kind) && Math.random() < HABITS[kind][0],
    );
    if (!kind) return;
    const moves = legal.filter((move) => move.do === kind);
    const move = { ...moves[Math.floor(Math.random() * moves.length)], uno: Math.random() < 0.8 };
    const act = () => {
      this.sentAt.set(this.send(seat, "move", move), clock());
      if (Math.random() < CHAT_WITH_A_MOVE) this.sentAt.set(this.send(seat, "chat", { text: "Boa!" }), clock());
    };
    this.timers[seat] = setTimeout(act, 1000 * between(...HABITS[kind].slice(1)));
  }
}

module.exports = { People };
