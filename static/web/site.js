// On every page of a logged-in player: how many games wait for them, and the heartbeat that makes them present.

import { isAttended, onTouchedAgain } from "./attention.js";
import "./downloads.js";
import { redraw } from "./redraw.js";

const HEARTBEAT_MS = 10_000;
const ANSWER_MS = 4000;
const RETRY_MS = 3000;
const LOBBY_MS = 30_000;
const SUMMONS_MS = 10 * 60_000;
const CLOSE_FORBIDDEN = 4403;

const timeZone = encodeURIComponent(Intl.DateTimeFormat().resolvedOptions().timeZone ?? "");
/** @type {WebSocket} */
let socket;
/** @type {string | undefined} */
let shown;
let answerTimer = 0;
/** @type {{ game: number, at: number } | null} A game that was dealt while this page was hidden. */
let summons = null;

function connect() {
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/me/?time_zone=${timeZone}`);
  socket.onopen = heartbeat;
  socket.onmessage = (message) => show(JSON.parse(message.data));
  socket.onclose = ({ code }) =>
    code === CLOSE_FORBIDDEN ? refreshLobby() : setTimeout(connect, RETRY_MS * (1 + Math.random()));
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
  connect();
}

/** @param {{ games: number[], news: boolean, begun?: number }} frame */
function show({ games, news, begun }) {
  if (begun) summons = { game: begun, at: Date.now() };
  if (goToNewGame()) return;
  clearTimeout(answerTimer);
  answerTimer = 0;
  for (const badge of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-waiting]"))) {
    const count = games.filter((game) => String(game) !== badge.dataset.waiting).length;
    badge.hidden = !count;
    badge.querySelector("b")?.replaceChildren(String(count));
  }
  navigator.setAppBadge?.(games.length).catch(() => {});
  const changed = news || (shown !== undefined && shown !== String(games));
  if (changed) refreshLobby();
  if (news) document.dispatchEvent(new Event("site-news"));
  shown = String(games);
  document.body.dataset.site = "online";
}

/** Someone who waits for a set time touches nothing, and may look at another app meanwhile. */
function goToNewGame() {
  if (!summons || document.hidden) return false;
  const { game, at } = summons;
  summons = null;
  const goes = Date.now() - at < SUMMONS_MS && isBetweenGames();
  if (goes) location.assign(`/games/${game}/${isAttended() ? "" : "?unattended"}`);
  return goes;
}

/** On the lobby, a group's page or a result, and writing nothing. */
function isBetweenGames() {
  const field = document.activeElement;
  const isWriting = field instanceof HTMLInputElement && !field.readOnly && field.value !== "";
  return !isWriting && document.querySelector("[data-live], #result:not([hidden])") !== null;
}

/** Or a group's page. */
async function refreshLobby() {
  const parts = [...document.querySelectorAll("[data-live]")].map((part) => part.id);
  if (document.hidden || !parts.length) return;
  // The front page says why, as after a removal from the group or a ban.
  if ((await redraw(...parts, "banners", "asked-for")) === "gone") location.assign("/");
}

connect();
// The time that is left, and other people's tables, change with no news.
setInterval(refreshLobby, LOBBY_MS);
document.addEventListener("visibilitychange", () => goToNewGame() || refreshLobby());
setInterval(heartbeat, HEARTBEAT_MS);
document.addEventListener("visibilitychange", heartbeat);
onTouchedAgain(heartbeat);
