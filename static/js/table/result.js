import { byId, element, setText } from "../dom.js";
import { SECOND_TAP_MS } from "../forms.js";
import { countCards, gettext } from "../i18n.js";
import { isOver } from "./offers.js";
import { openSheet } from "./overlays.js";

/** @param {View} view */
export function showResult(view) {
  const over = isOver(view);
  const result = byId("result");
  const justEnded = over && result.hidden;
  result.hidden = byId("record").hidden = !over;
  if (view.seat !== null) {
    byId("resign").hidden = over || view.players[view.seat].resigned;
    setText(byId("rematch"), view.rematch ? gettext("Join the rematch") : gettext("Rematch"));
    if (justEnded) holdRematch();
  } else {
    byId("follow-rematch").hidden = !view.rematch;
    byId("follow-rematch").setAttribute("href", `/games/${view.rematch}/`);
  }
  setText(byId("result-title"), headline(view));
  if (!over) return;

  const ranked = view.players.map((player, seat) => ({ ...player, won: seat === view.winner && !player.away }));
  ranked.sort((a, b) => (a.place ?? 0) - (b.place ?? 0));
  byId("standings").replaceChildren(...ranked.map(drawStanding));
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
  const { name, away } = view.players[view.winner];
  if (away) return gettext("The bot standing in for %(name)s won", { name });
  if (view.winner === view.seat) return gettext("You won!");
  return gettext("%(name)s won!", { name });
}

/** @param {Player & { won: boolean }} player */
function drawStanding({ name, cards, resigned, away, won }) {
  let outcome = away ? gettext("away") : countCards(cards);
  if (resigned) outcome = gettext("resigned");
  if (won) outcome = gettext("winner");
  return element("li", won ? "winner" : "", element("span", "", name), element("span", "", outcome));
}
