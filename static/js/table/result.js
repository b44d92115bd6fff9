import { byId, element, setText } from "../dom.js";
import { SECOND_TAP_MS } from "../forms.js";
import { countCards, gettext } from "../i18n.js";
import { isOver } from "./offers.js";
import { openSheet } from "./overlays.js";
import { goesOn, showSeries } from "./series.js";

/** @param {View} view */
export function showResult(view) {
  const over = isOver(view);
  const result = byId("result");
  const justEnded = over && result.hidden;
  result.hidden = byId("record").hidden = !over;
  if (view.seat !== null) {
    byId("resign").hidden = over || view.players[view.seat].resigned;
    setText(byId("rematch"), view.rematch ? gettext("Join the rematch") : gettext("Rematch"));
    byId("rematch").hidden = goesOn(view);
    if (justEnded) holdRematch();
  } else {
    byId("follow-rematch").hidden = !view.rematch;
    byId("follow-rematch").setAttribute("href", `/games/${view.rematch}/`);
  }
  setText(byId("result-title"), headline(view));
  if (!over) return;

  showSeries(view);
  const scores = view.series?.scores;
  const ranked = view.players.map((player, seat) => ({ ...player, won: seat === view.winner && !player.away }));
  ranked.sort((a, b) => (a.place ?? 0) - (b.place ?? 0));
  if (scores) ranked.sort((a, b) => scores[b.name] - scores[a.name]);
  byId("standings").replaceChildren(...ranked.map((player) => drawStanding(player, scores?.[player.name])));
  byId("walkover").hidden = !view.walkover || !view.rated || view.players.some(({ level }) => level);
  if (!justEnded || document.activeElement instanceof HTMLInputElement) return;
  openSheet();
  byId("result-title").focus();
}

/** It appears where "Yes, resign" was, so it shows that it waits out a second tap. */
function holdRematch() {
  byId("rematch").setAttribute("disabled", "");
  setTimeout(() => byId("rematch").removeAttribute("disabled"), SECOND_TAP_MS);
}

/** @param {View} view */
function headline(view) {
  if (view.annulled) return gettext("The game was annulled");
  if (view.winner === null) return gettext("The game was abandoned");
  const champion = view.series?.winner;
  if (champion && champion === view.players[view.seat ?? -1]?.name) return gettext("You won the series!");
  if (champion) return gettext("%(name)s won the series!", { name: champion });
  const { name, away } = view.players[view.winner];
  if (away) return gettext("The bot standing in for %(name)s won", { name });
  if (view.winner === view.seat) return gettext("You won!");
  return gettext("%(name)s won!", { name });
}

/**
 * @param {Player & { won: boolean }} player
 * @param {number} [score] in the series
 */
function drawStanding({ name, cards, resigned, away, won }, score) {
  let outcome = away ? gettext("away") : countCards(cards);
  if (resigned) outcome = gettext("resigned");
  if (won) outcome = gettext("winner");
  if (score !== undefined) outcome += ` · ★${score}`;
  return element("li", won ? "winner" : "", element("span", "", name), element("span", "", outcome));
}
