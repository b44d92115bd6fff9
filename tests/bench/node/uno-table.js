// A table on our own site. Each game takes four calls to the API and four new sockets.
const { once } = require("node:events");
const http = require("node:http");
const { json } = require("node:stream/consumers");
const WebSocket = require("ws");

const agent = new http.Agent({ keepAlive: true, timeout: 2000 });
const WITHOUT_WINDOWS = { rules: { slap: false, cut: false }, turn_seconds: 3600 };

class Table {
  sockets = [];
  views = [];
  sent = 0;

  constructor({ urls, tokens }, number) {
    this.url = urls[number % urls.length];
    this.tokens = tokens.slice(4 * number, 4 * number + 4);
  }

  async post(seat, path, body) {
    const headers = { Authorization: `Bearer ${this.tokens[seat]}` };
    const request = http.request(`${this.url}/api/v1${path}`, { method: "POST", headers, agent });
    const [response] = await once(request.end(JSON.stringify(body)), "response");
    const answer = await json(response);
    if (answer.error) throw new Error(answer.message);
    return answer;
  }

  /** Resolves with the socket once its first frame has come. */
  async open(seat, path, onFrame) {
    const headers = { Authorization: `Bearer ${this.tokens[seat]}` };
    const socket = new WebSocket(`${this.url.replace("http", "ws")}${path}`, { headers });
    socket.on("message", (data) => onFrame(JSON.parse(data), data.length));
    socket.on("close", (code) => {
      throw new Error(`the server closed a socket with ${code}`);
    });
    await once(socket, "message");
    return socket;
  }

  async deal(wanted = WITHOUT_WINDOWS, suffix = "") {
    for (const socket of this.sockets) socket.removeAllListeners().close();
    [this.sockets, this.views] = [[], []];
    const { id } = await this.post(0, "/games", { ...wanted, start_when_full: true });
    for (const seat of [1, 2, 3]) await this.post(seat, `/games/${id}/join`, {});
    const open = (_, seat) => this.open(seat, `/ws/games/${id}/${suffix}`, this.receive.bind(this, seat));
    this.sockets = await Promise.all(this.tokens.map(open));
  }

  receive(seat, frame) {
    if (frame.type === "refused") throw new Error(frame.message);
    if (frame.type !== "view") return;
    this.views[seat] = frame.view;
    if (this.views.every((view) => view.version > this.awaitedAfter)) this.resolve();
  }

  get over() {
    return this.views[0].status !== "playing";
  }

  /** With an id and `seen`, as a page sends it. */
  send(seat, type, body) {
    const id = String(++this.sent);
    this.sockets[seat].send(JSON.stringify({ type, [type]: { ...body, id, seen: this.views[seat].version } }));
    return id;
  }

  move() {
    const { legal, seat, version } = this.views[this.views[0].turn];
    this.awaitedAfter = version;
    this.send(seat, "move", { ...legal[0], uno: true });
    return new Promise((resolve) => (this.resolve = resolve)).then(() => (this.awaitedAfter = undefined));
  }
}

module.exports = { Table };
