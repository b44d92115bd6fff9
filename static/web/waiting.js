// How many games wait for the player, and news of their other games. Each page's one socket brings both.

import { isAttended } from "./attention.js";
import { redraw } from "./redraw.js";

const LOBBY_MS = 30_000;
const SUMMONS_MS = 10 * 60_000;

/** For the socket's address. */
export const TIME_ZONE = `time_zone=${encodeURIComponent(Intl.DateTimeFormat().resolvedOptions().timeZone ?? "")}`;

/** @type {number[] | undefined} */
let shown;
/** @type {{ game: number, at: number } | null} A game that was dealt while this page was hidden. */
let summons = null;

/** @param {{ games: number[], news: boolean, begun?: number }} frame */
export function showWaiting({ games, news, begun }) {
  if (begun) summons = { game: begun, at: Date.now() };
  if (goToNewGame()) return;
  for (const badge of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-waiting]"))) {
    const count = games.filter((game) => String(game) !== badge.dataset.waiting).length;
    badge.hidden = !count;
    badge.querySelector("b")?.replaceChildren(String(count));
  }
  navigator.setAppBadge?.(games.length).catch(() => {});
  if (news || (shown && String(shown) !== String(games))) refreshLobby();
  if (news) document.dispatchEvent(new Event("site-news"));
  shown = games;
  document.body.dataset.site = "online";
}

/**
 * The game on this page is no news to it, but counts on the app's icon.
 * @param {View} view
 */
export function countOwnGame({ id, seat, awaited }) {
  const waits = seat !== null && awaited.includes(seat);
  if (!shown || shown.includes(id) === waits) return;
  showWaiting({ games: waits ? [...shown, id] : shown.filter((game) => game !== id), news: false });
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

/** On the lobby, a group's page or a result, or only passing the time at a table, and writing nothing. */
function isBetweenGames() {
  const field = document.activeElement;
  const isWriting = field instanceof HTMLInputElement && !field.readOnly && field.value !== "";
  return !isWriting && document.querySelector("[data-live], [data-between-games], #result:not([hidden])") !== null;
}

/** Or a group's page. */
export async function refreshLobby() {
  const parts = [...document.querySelectorAll("[data-live]")].map((part) => part.id);
  if (document.hidden || !parts.length) return;
  // The front page says why, as after a removal from the group or a ban.
  if ((await redraw(...parts, "banners", "asked-for")) === "gone") location.assign("/");
}

// The time that is left, and other people's tables, change with no news.
setInterval(refreshLobby, LOBBY_MS);
document.addEventListener("visibilitychange", () => goToNewGame() || refreshLobby());
