// A series: its part of the result, and getting its next game's page.

import { byId, setText } from "../../web/dom.js";
import { gettext } from "../../web/i18n.js";
import { fetchPage } from "../../web/redraw.js";
import { isOver } from "../shared/offers.js";
import { winnersOf } from "../shared/teams.js";

const FIRST_RETRY_MS = 500;
const MAX_RETRY_MS = 4000;

/** @param {View} view */
export function goesOn({ series }) {
  return Boolean(series?.next || series?.next_at);
}

/**
 * Someone who has left a private series can see no more of it.
 * @param {View} view
 */
export function mayFollow(view) {
  return Boolean(view.series?.next) && (view.public || !hasLeft(view));
}

/** @param {View} view of an ended game */
function hasLeft(view) {
  const me = view.players[view.seat ?? -1];
  return Boolean(me?.resigned || me?.away);
}

/** @param {View} view */
export function showSeries(view) {
  byId("next-in-series").hidden = !mayFollow(view);
  byId("next-in-series").setAttribute("href", `/games/${view.series?.next}/`);
  byId("to-lobby").hidden = !(goesOn(view) && hasLeft(view));
  byId("series-line").hidden = !view.series;
  if (view.series && isOver(view)) setText(byId("series-line"), inWords(view, view.series));
}

/**
 * @param {View} view
 * @param {NonNullable<View["series"]>} series
 */
function inWords(view, series) {
  const values = { number: series.number, goal: series.points ?? series.wins, points: view.points };
  const words = [
    series.points
      ? gettext("Game %(number)s of a series to %(goal)s points.", values)
      : gettext("Game %(number)s of a series to %(goal)s wins.", values),
  ];
  const scored = series.points && winnersOf(view).length;
  if (scored) words.push(gettext("It was worth %(points)s.", values));
  if (goesOn(view) && hasLeft(view)) words.push(gettext("You have left the series, which goes on without you."));
  else if (series.next_at) words.push(gettext("The next is dealt in a moment."));
  else if (!series.next && !series.winner) words.push(gettext("The series has ended with no winner."));
  return words.join(" ");
}

/**
 * Tries until the server answers.
 * @param {Lifetime} lifetime
 * @param {string} address of the next game
 * @returns {Promise<Document | null>} null if what is there is no table
 */
export async function fetchTable(lifetime, address) {
  for (let wait = FIRST_RETRY_MS; ; wait = Math.min(2 * wait, MAX_RETRY_MS)) {
    const page = await lifetime.whileAlive(fetchPage(lifetime.signal, address));
    if (page) return page.getElementById("table") ? page : null;
    await lifetime.sleep(wait);
  }
}
