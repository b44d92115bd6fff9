// A series: its part of the result, and how the page turns into its next game's with no reload.

import { boot, byId, readBootAgain, setText } from "../../web/dom.js";
import { gettext } from "../../web/i18n.js";
import { fetchPage } from "../../web/redraw.js";
import { isOver } from "../shared/offers.js";

const ADDRESSES = ["href", "action", "value"]; // the last is where the choice of language leads back to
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
  const scored = series.points && view.winner !== null && !view.players[view.winner].away;
  if (scored) words.push(gettext("It was worth %(points)s.", values));
  if (goesOn(view) && hasLeft(view)) words.push(gettext("You have left the series, which goes on without you."));
  else if (series.next_at) words.push(gettext("The next is dealt in a moment."));
  else if (!series.next && !series.winner) words.push(gettext("The series has ended with no winner."));
  return words.join(" ");
}

/**
 * Gives the page the next game's address, `boot` and links. Says whether it could.
 * @param {number} gameId
 */
export async function turnPageInto(gameId) {
  const [last, next] = [`/games/${boot.view.id}/`, `/games/${gameId}/`];
  let page = await fetchPage(undefined, next);
  for (let wait = FIRST_RETRY_MS; !page; wait = Math.min(2 * wait, MAX_RETRY_MS)) {
    await new Promise((done) => setTimeout(done, wait));
    page = await fetchPage(undefined, next);
  }
  if (!page.getElementById("hand")) return false;
  // Someone who played and now only watches gets another page altogether.
  if (Boolean(page.getElementById("uno")) !== (boot.view.seat !== null)) {
    location.assign(next);
    return false;
  }
  history.replaceState(null, "", next);
  document.title = page.title;
  readBootAgain(page);
  delete byId("discard").dataset.card; // or the last game's top card would lie under the first
  for (const name of ADDRESSES) {
    for (const node of document.querySelectorAll(`[${name}^="${last}"]:not(.report)`)) {
      node.setAttribute(name, node.getAttribute(name)?.replace(last, next) ?? "");
    }
  }
  for (const part of [".bar h1", "#seed-hash", ".bar a", "#next-game", "#nudge", "#tell"]) {
    const fresh = page.querySelector(part);
    if (fresh) document.querySelector(part)?.replaceWith(fresh);
  }
  return true;
}
