// A tournament's page counts down a break, stays awake, and goes to the player's table once that is dealt.

import { keepAwake } from "../tables/shared/wake-lock.js";
import { countDown } from "../web/countdown.js";
import { refreshLobby } from "../web/waiting.js";

const TICK_MS = 500;
const LATE_SECONDS = 2;
const ASK_AGAIN_MS = 4000;

const myGame = () => document.getElementById("my-game")?.getAttribute("href");
// Whoever has come here from their table wants to be here.
const gameAtFirst = myGame();
let askedAt = 0;
let keptAwake = false;

function tick() {
  const keepsAwake = document.querySelector("[data-keeps-awake]") !== null;
  if (keepsAwake !== keptAwake) keepAwake(keepsAwake);
  keptAwake = keepsAwake;
  // The socket's summons is lost on a phone that was asleep.
  const game = myGame();
  if (keepsAwake && game && game !== gameAtFirst && !document.hidden) {
    clearInterval(ticking);
    location.assign(game);
  }
  if ((countDown() ?? 0) < -LATE_SECONDS && Date.now() - askedAt > ASK_AGAIN_MS) {
    askedAt = Date.now();
    refreshLobby();
  }
}

const ticking = setInterval(tick, TICK_MS);
