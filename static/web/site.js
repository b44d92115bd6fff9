// On every page of a logged-in player: the socket that tells which games wait, and whose heartbeats make them present.

import { isAttended, onTouchedAgain } from "./attention.js";
import "./downloads.js";
import { refreshLobby, showWaiting, TIME_ZONE } from "./waiting.js";

const HEARTBEAT_MS = 10_000;
const ANSWER_MS = 4000;
const RETRY_MS = 3000;
const CLOSE_FORBIDDEN = 4403;

/** @type {WebSocket} */
let socket;
let answerTimer = 0;

/** Whatever news there was while the line was down is lost. */
function connectAgain() {
  connect();
  socket.addEventListener("open", refreshLobby);
}

function connect() {
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/me/?${TIME_ZONE}`);
  socket.onopen = heartbeat;
  socket.onmessage = (message) => {
    clearTimeout(answerTimer);
    answerTimer = 0;
    showWaiting(JSON.parse(message.data));
  };
  socket.onclose = ({ code }) =>
    code === CLOSE_FORBIDDEN ? refreshLobby() : setTimeout(connectAgain, RETRY_MS * (1 + Math.random()));
}

function heartbeat() {
  if (socket.readyState === WebSocket.OPEN && !document.hidden) {
    socket.send(JSON.stringify({ type: "heartbeat", visible: isAttended() }));
    answerTimer ||= setTimeout(replaceSocket, ANSWER_MS);
  }
}

/** After a phone's sleep a socket can look open and be dead, and standing orders would then move for its player. */
function replaceSocket() {
  answerTimer = 0;
  if (socket.readyState !== WebSocket.OPEN) return;
  socket.onmessage = socket.onclose = null;
  socket.close();
  connectAgain();
}

// A table's own socket does all this too.
if (!document.querySelector("script[data-mount]")) {
  connect();
  setInterval(heartbeat, HEARTBEAT_MS);
  document.addEventListener("visibilitychange", heartbeat);
  onTouchedAgain(heartbeat);
}
