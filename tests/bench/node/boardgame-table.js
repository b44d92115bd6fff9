// A table on boardgame.io, through just enough of the socket.io protocol. Its sockets stay open from game to game.
const { randomUUID } = require("node:crypto");
const WebSocket = require("ws");

const SEATS = ["0", "1", "2", "3"];

function connect(url) {
  const ws = new WebSocket(`${url.replace("http", "ws")}/socket.io/?EIO=4&transport=websocket`);
  const waiting = {};
  const socket = {
    send: (...event) => ws.send(`42/uno,${JSON.stringify(event)}`),
    next: (name) => new Promise((resolve) => (waiting[name] = resolve)),
  };
  ws.on("close", () => {
    throw new Error("the server closed a socket");
  });
  return new Promise((resolve) => {
    ws.on("message", (data) => {
      const text = data.toString();
      if (text.startsWith("42")) {
        const [name, , body] = JSON.parse(text.slice("42/uno,".length));
        waiting[name]?.(body);
      } else if (text.startsWith("40")) resolve(socket);
      else if (text.startsWith("0")) ws.send("40/uno,");
      else if (text === "2") ws.send("3");
    });
  });
}

function choose({ hand, top, colour }) {
  const fits = ([hue, rank]) => hue === "wild" || hue === colour || rank === top.split("-")[1];
  const card = hand.find((face) => fits(face.split("-")));
  return card ? { type: "play", args: [card, "red"] } : { type: "draw", args: [] };
}

class Table {
  constructor({ urls }) {
    this.url = urls[0];
  }

  /** The first sync creates the match, so the seats join in turn. */
  async deal() {
    this.sockets ??= await Promise.all(SEATS.map(() => connect(this.url)));
    [this.match, this.views] = [randomUUID(), []];
    for (const seat of SEATS) {
      this.sockets[seat].send("sync", this.match, seat, null, SEATS.length);
      this.views.push((await this.sockets[seat].next("sync")).state);
    }
  }

  get over() {
    return Boolean(this.views[0].ctx.gameover);
  }

  async move() {
    const playerID = this.views[0].ctx.currentPlayer;
    const { G, _stateID } = this.views[playerID];
    const action = { type: "MAKE_MOVE", payload: { ...choose(G), playerID } };
    this.sockets[playerID].send("update", action, _stateID, this.match, playerID);
    this.views = await Promise.all(this.sockets.map((socket) => socket.next("update")));
    if (this.views.some((view) => view._stateID !== _stateID + 1)) throw new Error("a move was refused");
  }
}

module.exports = { Table };
