// How the game ended: the headline, the winner and the standings.

import { byId, element, setText, svgSymbol } from "../../web/dom.js";
import { countCards, gettext } from "../../web/i18n.js";
import { drawFace } from "../shared/cards.js";
import { isOver } from "../shared/offers.js";
import { showTheEnd } from "./moments.js";
import { Outcome } from "./outcome.js";
import { Rematch } from "./rematch.js";
import { goesOn, showSeries } from "./series.js";

/** @import { Context } from "./main.js" */

export class Result {
  /** @param {Context} context */
  constructor({ lifetime, overlays }) {
    this.overlays = overlays;
    this.rematch = new Rematch(lifetime);
    this.outcome = new Outcome(lifetime);
  }

  /** @param {View} view */
  show(view) {
    const over = isOver(view);
    const result = byId("result");
    const justEnded = over && Boolean(result.hidden);
    result.hidden = byId("record").hidden = !over;
    if (view.seat !== null) byId("resign").hidden = over || view.players[view.seat].resigned;
    if (view.lesson) return justEnded && this.#showEndOfLesson(view);
    this.rematch.show(view, justEnded);
    setText(byId("result-title"), headline(view));
    if (!over) return;
    document.getElementById("friendly")?.toggleAttribute("hidden", goesOn(view));

    showSeries(view);
    const winner = view.annulled ? undefined : view.players[view.winner ?? -1];
    const champion = view.players[view.series?.winner_seat ?? -1];
    crown(champion ?? winner);
    byId("played-out").hidden = !(view.players[view.seat ?? -1]?.resigned && winner?.level);
    const seats = view.players.map((player) => ({ ...player, won: player === (champion ?? winner) && !player.away }));
    const byPlace = [...seats].sort((a, b) => (a.place ?? 0) - (b.place ?? 0));
    const ranked = [...byPlace];
    if (view.series) ranked.sort((a, b) => (b.score ?? 0) - (a.score ?? 0));
    // Someone who resigned from a series may have more points than its winner.
    if (champion) ranked.sort((a, b) => Number(b.won) - Number(a.won));
    byId("standings").replaceChildren(...ranked.map(drawStanding));
    byId("walkover").hidden = !view.walkover || !view.rated || view.players.some(({ level }) => level);
    this.outcome.show(view, champion ? ranked.map((player, at) => ({ ...player, place: at + 1 })) : byPlace);
    if (justEnded) this.#present(view);
  }

  /** @param {View} view */
  #showEndOfLesson(view) {
    const learnt = view.winner === view.seat;
    setText(byId("result-title"), learnt ? gettext("You know how to play!") : gettext("The lesson is over"));
    crown(learnt ? view.players[view.seat ?? 0] : undefined);
    this.#present(view);
  }

  /** @param {View} view */
  #present(view) {
    showTheEnd(view);
    if (document.activeElement instanceof HTMLInputElement) return;
    this.overlays.openSheet();
    byId("result-title").focus();
  }
}

/** @param {Player | undefined} winner */
function crown(winner) {
  byId("champion").hidden = !winner;
  byId("champion").replaceChildren(...(winner ? [drawFace(winner), svgSymbol("crown", "#icon-crown")] : []));
}

/** @param {View} view */
function headline(view) {
  const champion = view.series?.winner_seat ?? null;
  if (champion !== null && champion === view.seat) return gettext("You won the series!");
  if (champion !== null) return gettext("%(name)s won the series!", { name: view.players[champion].name });
  if (view.annulled) return gettext("The game was annulled");
  if (view.winner === null) return gettext("The game was abandoned");
  const { name, away } = view.players[view.winner];
  if (away) return gettext("The bot standing in for %(name)s won", { name });
  if (view.winner === view.seat) return gettext("You won!");
  return gettext("%(name)s won!", { name });
}

/** @param {Player & { won: boolean }} player */
function drawStanding(player) {
  const { name, cards, resigned, away, won, score } = player;
  let outcome = away ? gettext("away") : countCards(cards);
  if (resigned) outcome = gettext("resigned");
  if (won) outcome = gettext("winner");
  if (score !== undefined) outcome += ` · ★${score}`;
  return element("li", won ? "winner" : "", drawFace(player), element("span", "", name), element("span", "", outcome));
}
