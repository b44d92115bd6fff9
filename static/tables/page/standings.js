// Who finished where, in a game or in its series. Partners who finished together share a line.

import { element, svgSymbol } from "../../web/dom.js";
import { countCards, gettext, namesOf } from "../../web/i18n.js";
import { drawFace } from "../shared/cards.js";
import { winnersOf } from "../shared/teams.js";

/** @typedef {{ players: Player[], won: boolean, place: number }} Standing */

/**
 * The best first.
 * @param {View} view of an ended game
 * @param {boolean} inTheSeries
 * @returns {Standing[]}
 */
export function standingsOf(view, inTheSeries) {
  const champions = view.series?.winner_seats ?? [];
  const winners = champions.length ? champions : winnersOf(view).filter(() => !view.annulled);
  /** @type {Map<string, Omit<Standing, "place">>} */
  const lines = new Map();
  for (const [seat, player] of view.players.entries()) {
    const key = `${player.team ?? seat} ${player.place}`;
    lines.set(key, { players: [...(lines.get(key)?.players ?? []), player], won: winners.includes(seat) });
  }
  const byPlace = [...lines.values()].sort((a, b) => (a.players[0].place ?? 0) - (b.players[0].place ?? 0));
  /** @type {(line: Omit<Standing, "place">) => number} Someone who resigned may have more points than the series' winner. */
  const merit = ({ players: [{ score = 0, place, team, resigned, away }], won }) => {
    if (!inTheSeries) return -(place ?? 0);
    if (team !== null && (resigned || away)) return -1; // the score stays with the team that they have left
    return won && champions.length ? Number.MAX_SAFE_INTEGER : score;
  };
  return byPlace
    .sort((a, b) => merit(b) - merit(a))
    .map((line) => ({ ...line, place: 1 + byPlace.filter((other) => merit(other) > merit(line)).length }));
}

/** @param {Standing} standing */
export function drawStanding({ players, won, place }) {
  const { resigned, away, score } = players[0];
  const cards = players.map((player) => player.cards).sort((a, b) => a - b);
  let outcome = away ? gettext("away") : [...cards.slice(0, -1), countCards(cards.at(-1) ?? 0)].join(" + ");
  if (resigned) outcome = gettext("resigned");
  if (won) outcome = players.length > 1 ? gettext("winners") : gettext("winner");
  if (score !== undefined) outcome += ` · ★${score}`;
  const faces = players.length > 1 ? element("span", "faces", ...players.map(drawFace)) : drawFace(players[0]);
  const words = [
    element("b", "", namesOf(players)),
    element("span", "small", outcome),
    element("span", "step", `${place}`),
  ];
  const standing = element("li", won ? "winner" : "", faces, ...words);
  if (won) standing.append(svgSymbol("crown", "#icon-crown"));
  standing.dataset.place = String(place);
  return standing;
}
