// A table on the TV: large, with its players round the felt, or as a tile beside that.

import { drawCard, drawColor, drawFace } from "../tables/shared/cards.js";
import { landsACard } from "../tables/shared/offers.js";
import { letterOf } from "../tables/shared/teams.js";
import { element, svgSymbol } from "../web/dom.js";
import { gettext, namesOf, ngettext } from "../web/i18n.js";

const MANY_SEATS = 5;
// The ring of seats, in hundredths of the felt.
const ACROSS = 39;
const DOWN = 33;

/**
 * @param {HTMLElement} focus
 * @param {TvTable} table
 * @param {GameEvent[]} events those that have just happened
 * @param {string} title
 * @param {number} ageMs of `table`
 */
export function drawFelt(focus, table, events, title, ageMs) {
  const seats = table.players.map((_, seat) => drawSeat(table, seat, events, ageMs));
  const felt = element("div", "felt", drawMiddle(table, events), ...seats);
  felt.classList.toggle("hushed", table.silence);
  felt.classList.toggle("five", seats.length === MANY_SEATS);
  felt.classList.toggle("many", seats.length > MANY_SEATS);
  focus.dataset.shows = String(table.id);
  focus.replaceChildren(felt, element("p", "caption", title ? element("b", "", title) : "", table.caption));

  const landed = events.filter(landsACard).pop();
  if (landed?.seat === undefined) return;
  const [x, y] = placeOf(landed.seat, seats.length);
  const from = `translate(${(x * felt.offsetWidth) / 100}px, ${(y * felt.offsetHeight) / 100}px) scale(0.3) rotate(-30deg)`;
  felt
    .querySelector(".top")
    ?.animate([{ transform: from }, { transform: "none" }], { duration: 350, easing: "ease-out" });
}

/**
 * From the middle, clockwise. Two face each other across the width, and nobody hides the pile.
 * @param {number} seat
 * @param {number} count
 */
function placeOf(seat, count) {
  if (count > MANY_SEATS) {
    const above = Math.ceil(count / 2); // so many fit only in two rows
    const along = seat < above ? seat / (above - 1) : (count - 1 - seat) / (count - above - 1);
    return [ACROSS * (2 * along - 1) * (count > 8 ? 0.98 : 0.85), seat < above ? -DOWN : DOWN];
  }
  const angle = Math.PI + (2 * Math.PI * (seat + (count % 4 === 0 ? 0.5 : 0))) / count;
  // Squarer than an ellipse, so that the corners are used.
  const bend = (/** @type {number} */ value) => Math.sign(value) * Math.abs(value) ** 0.8;
  return [ACROSS * bend(Math.cos(angle)), DOWN * bend(Math.sin(angle))];
}

/**
 * @param {TvTable} table
 * @param {GameEvent[]} events
 */
function drawMiddle(table, events) {
  const { top, color, players } = table;
  if (!top || !color) return element("div", "middle", element("p", "headline", gettext("Waiting for players")));
  const winners = table.winners.map((seat) => players[seat]);
  if (winners.length) {
    const won = ngettext("%(name)s won!", "%(name)s won!", winners.length, { name: namesOf(winners) });
    return element("div", "middle", element("p", "headline won", won));
  }
  if (table.status === "abandoned")
    return element("div", "middle", element("p", "headline", gettext("The game was abandoned")));
  const card = drawCard(top);
  card.classList.add("top");
  const pile = element("div", "pile", card);
  Object.assign(pile.dataset, { color, card: top });
  const turning = element("span", "direction", table.direction > 0 ? "↻" : "↺");
  const named = drawColor("span", color);
  named.classList.add("color");
  return element("div", "middle", pile, named, turning, callOver(table, events) ?? "");
}

/**
 * @param {TvTable} table
 * @param {GameEvent[]} events
 */
function callOver(table, events) {
  if (table.status === "paused") return element("b", "stamp", gettext("Paused"));
  if (table.window?.kind === "slap") return element("b", "slap", svgSymbol("icon", "#icon-slap"), gettext("Slap!"));
  if (events.some(({ kind }) => kind === "cut")) return element("b", "stamp", gettext("Cut!"));
  if (table.owed) return element("b", "stamp bad", `+${table.owed}`);
  return table.silence ? element("b", "stamp hush", gettext("Shhh…")) : null;
}

/**
 * @param {TvTable} table
 * @param {number} seat
 * @param {GameEvent[]} events
 * @param {number} ageMs
 */
function drawSeat(table, seat, events, ageMs) {
  const player = table.players[seat];
  const root = element("div", "seat", drawToken(table, seat), element("b", "name", player.name));
  const [x, y] = placeOf(seat, table.players.length);
  Object.assign(root.style, { left: `${50 + x}%`, top: `${50 + y}%` });
  const flag = flagOf(table, seat, events);
  if (flag) root.append(element("span", "flag", flag));
  root.classList.toggle("on-turn", isOnTurn(table, seat));
  if (isOnTurn(table, seat) && table.turn_ends_at) {
    const left = Math.max(0, Date.parse(table.turn_ends_at) - Date.parse(table.now) - ageMs);
    const clock = element("i", "clock");
    root.append(clock);
    const share = Math.min(1, left / 1000 / table.turn_seconds);
    clock.animate([{ transform: `scaleX(${share})` }, { transform: "scaleX(0)" }], { duration: left, fill: "both" });
  }
  return root;
}

/**
 * @param {TvTable} table
 * @param {number} seat
 * @param {GameEvent[]} events
 */
function flagOf(table, seat, events) {
  const player = table.players[seat];
  if (player.resigned || table.status !== "playing") return "";
  if (events.some(({ kind, target }) => kind === "caught" && target === seat)) return gettext("Caught!");
  if (player.slapped) return gettext("Slapped");
  if (player.away) return gettext("Away");
  return player.cards === 1 && !player.exposed ? "UNO!" : "";
}

/**
 * A face, with how many cards it holds.
 * @param {TvTable} table
 * @param {number} seat
 */
function drawToken(table, seat) {
  const player = table.players[seat];
  const token = element("span", "token", drawFace(player));
  if (table.top && !player.resigned)
    token.append(element("b", player.cards === 1 ? "count last" : "count", String(player.cards)));
  if (player.team !== null) token.append(element("b", `team team-${player.team % 2}`, letterOf(player.team)));
  token.classList.toggle("on-turn", isOnTurn(table, seat));
  token.classList.toggle("gone", player.resigned || player.away);
  return token;
}

/**
 * @param {TvTable} table
 * @param {number} seat
 */
function isOnTurn({ turn, status }, seat) {
  return turn === seat && status === "playing";
}

/**
 * @param {HTMLElement} tile which has its heading
 * @param {TvTable} table
 */
export function drawTile(tile, table) {
  const { top, color, players } = table;
  const fewest = Math.min(...players.filter(({ resigned }) => !resigned).map(({ cards }) => cards));
  const pile = element("span", "pile", top ? drawCard(top) : "");
  if (color) pile.dataset.color = color;
  const whose = element(
    "span",
    "whose",
    table.window?.kind === "slap" ? gettext("Slap!") : (players[table.turn ?? -1]?.name ?? ""),
  );
  const tokens = element("span", "tokens", ...players.map((_, seat) => drawToken(table, seat)));
  tokens.classList.toggle("many", players.length > MANY_SEATS);
  tile.classList.toggle("close", fewest === 1);
  tile.replaceChildren(tile.firstElementChild ?? "", whose, pile, tokens);
}
