// The TV's page. Nobody touches it once it is paired, so it mends whatever goes wrong by itself.

import { play, tryToSound } from "../tables/shared/sound.js";
import { keepAwake } from "../tables/shared/wake-lock.js";
import { countDown } from "../web/countdown.js";
import { byId, element, readBoot } from "../web/dom.js";
import { Director } from "./director.js";

const SILENCE_MS = 8000; // the server sends something every two seconds
const RETRY_MS = [200, 1000, 2000, 4000];
const TICK_MS = 250;
const CONFETTI = 60;

const director = new Director();
/** @type {WebSocket | null} */
let socket = null;
let failures = 0;
let silenceTimer = 0;
/** @type {string | null} A scene that waits for a photo finish or a win to have been seen. */
let nextScene = null;

function connect() {
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/tv/`);
  socket.onmessage = (message) => receive(JSON.parse(message.data));
  socket.onclose = drop;
  expectMore();
}

function expectMore() {
  clearTimeout(silenceTimer);
  silenceTimer = setTimeout(drop, SILENCE_MS);
}

function drop() {
  if (!socket) return;
  socket.onmessage = socket.onclose = null;
  socket.close();
  socket = null;
  clearTimeout(silenceTimer);
  showLine(false);
  // The site may have forgotten this screen, and the page's answer sets a new cookie. A reload could end on an error page.
  if (++failures % RETRY_MS.length === 0) fetch(location.href).catch(() => {});
  setTimeout(connect, RETRY_MS[Math.min(failures, RETRY_MS.length) - 1]);
}

/** @param {boolean} online */
function showLine(online) {
  byId("offline").hidden = online;
  document.body.dataset.line = online ? "online" : "offline";
}

/** @param {{ type: string, sprite: string, html?: string, tables: TvTable[] }} frame */
function receive(frame) {
  expectMore();
  if (frame.type === "tables") director.follow(frame.tables);
  if (frame.type !== "scene") return;
  failures = 0;
  showLine(true);
  if (frame.sprite !== readBoot().sprite) location.reload(); // its address has the hash of the scripts
  nextScene = frame.html ?? nextScene;
  tick();
}

function tick() {
  if (nextScene !== null && !director.isHeld) {
    showScene(nextScene);
    nextScene = null;
  }
  director.tick();
  countDown();
}

/** @param {string} html as the server's templates wrote it */
function showScene(html) {
  const kind = () => document.querySelector("[data-scene]")?.getAttribute("data-scene");
  const people = () => document.querySelectorAll("#checked-in .face").length;
  const [was, had] = [kind(), people()];
  byId("scene").innerHTML = html;
  director.takeOverScene();
  if (kind() === "check-in" && was === "check-in" && people() > had) play("sit");
  if (kind() === "tables" && was && was !== "tables") play("deal");
  if (kind() === "champion") celebrate(was !== "champion");
}

/** @param {boolean} isNews */
function celebrate(isNews) {
  if (isNews) play("win");
  for (let piece = 0; piece < CONFETTI; piece++) {
    const paper = element("i", "confetti");
    paper.dataset.color = ["red", "yellow", "green", "blue"][piece % 4];
    paper.style.left = `${100 * Math.random()}%`;
    paper.style.animationDelay = `${4 * Math.random()}s`;
    paper.style.animationDuration = `${3 + 2 * Math.random()}s`;
    byId("scene").append(paper);
  }
}

/** A home network's plain HTTP has no wake lock. There the screen is kept on as it is for a film, by a video that plays. */
function stayAwake() {
  keepAwake(true);
  if ("wakeLock" in navigator) return;
  const canvas = Object.assign(document.createElement("canvas"), { width: 16, height: 9 });
  const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true, className: "awake" });
  const paint = () => canvas.getContext("2d")?.fillRect(0, 0, canvas.width, canvas.height);
  paint();
  video.srcObject = canvas.captureStream();
  document.body.prepend(video);
  setInterval(() => {
    paint();
    if (video.paused) video.play().catch(() => {});
  }, 1000);
}

connect();
setInterval(tick, TICK_MS);
setInterval(() => {
  byId("no-sound").hidden = tryToSound() || !document.querySelector('[data-scene="pair"], [data-scene="check-in"]');
}, 1000);
addEventListener("click", () => document.documentElement.requestFullscreen?.().catch(() => {}));
stayAwake();
