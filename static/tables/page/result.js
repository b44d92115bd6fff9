// How the game ended: the headline, the podium and the next step.

import { byId, element, setText, svgSymbol } from "../../web/dom.js";
import { SECOND_TAP_MS } from "../../web/forms.js";
import { countCards, gettext } from "../../web/i18n.js";
import { drawFace } from "../shared/cards.js";
import { isOver } from "../shared/offers.js";
import { showTheEnd } from "./moments.js";
import { Outcome } from "./outcome.js";
import { Rematch } from "./rematch.js";
import { goesOn, showSeries } from "./series.js";

/** @import { Context } from "./main.js" */

const STEPS_OF_A_PODIUM = 3;

/** @typedef {Player & { won: boolean }} Placed */

export class Result {
  /** @param {Context} context */
  constructor({ lifetime, overlays }) {
    this.lifetime = lifetime;
    this.overlays = overlays;
    this.rematch = new Rematch(lifetime, lightTheNextStep);
    this.outcome = new Outcome(lifetime);
  }

  /** @param {View} view */
  show(view) {
    const over = isOver(view);
    const result = byId("result");
    const justEnded = over && Boolean(result.hidden);
    result.hidden = byId("record").hidden = !over;
    byId("table").classList.toggle("over", over);
    if (view.seat !== null) byId("resign").hidden = over || view.players[view.seat].resigned;
    if (view.lesson) return justEnded && this.#showEndOfLesson(view);
    this.rematch.show(view);
    setText(byId("result-title"), headline(view));
    if (!over) return;
    document.getElementById("friendly")?.toggleAttribute("hidden", goesOn(view));

    showSeries(view);
    const winner = view.annulled ? undefined : view.players[view.winner ?? -1];
    const champion = view.players[view.series?.winner_seat ?? -1];
    lightTheNextStep();
    byId("played-out").hidden = !(view.players[view.seat ?? -1]?.resigned && winner?.level);
    const seats = view.players.map((player) => ({ ...player, won: player === (champion ?? winner) && !player.away }));
    const byPlace = [...seats].sort((a, b) => (a.place ?? 0) - (b.place ?? 0));
    const ranked = [...byPlace];
    if (view.series) ranked.sort((a, b) => (b.score ?? 0) - (a.score ?? 0));
    // Someone who resigned from a series may have more points than its winner.
    if (champion) ranked.sort((a, b) => Number(b.won) - Number(a.won));
    const leadersOf = (/** @type {Placed} */ { score = 0 }) => ranked.filter((other) => (other.score ?? 0) > score);
    const inSeries = ranked.map((player, at) => ({ ...player, place: 1 + (champion ? at : leadersOf(player).length) }));
    const standings = (view.series ? inSeries : byPlace).map(drawStanding);
    const podium = standings.splice(0, champion || winner ? STEPS_OF_A_PODIUM : 0);
    byId("standings").replaceChildren(...(podium.length ? [element("ol", "podium", ...podium)] : []));
    byId("also-ran").replaceChildren(...standings);
    byId("walkover").hidden = !view.walkover || !view.rated || view.players.some(({ level }) => level);
    this.outcome.show(view, champion ? inSeries : byPlace);
    if (justEnded) this.#present(view);
  }

  /** @param {View} view */
  #showEndOfLesson(view) {
    const learnt = view.winner === view.seat;
    setText(byId("result-title"), learnt ? gettext("You know how to play!") : gettext("The lesson is over"));
    const learner = drawStanding({ ...view.players[view.seat ?? 0], place: 1, won: true });
    if (learnt) byId("standings").replaceChildren(element("ol", "podium", learner));
    lightTheNextStep();
    this.#present(view);
  }

  /** @param {View} view */
  #present(view) {
    showTheEnd(view);
    byId("result").classList.add("fresh");
    this.lifetime.setTimeout(() => byId("result").classList.remove("fresh"), SECOND_TAP_MS);
    if (document.activeElement instanceof HTMLInputElement) return;
    this.overlays.openSheet();
    byId("result-title").focus();
  }
}

function lightTheNextStep() {
  const first = document.querySelector("#next-steps :is(a, button):not([hidden])");
  for (const step of document.querySelectorAll("#next-steps :is(a, button)"))
    step.classList.toggle("primary", step === first);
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

/** @param {Placed} player */
function drawStanding(player) {
  const { name, cards, resigned, away, won, score, place } = player;
  let outcome = away ? gettext("away") : countCards(cards);
  if (resigned) outcome = gettext("resigned");
  if (won) outcome = gettext("winner");
  if (score !== undefined) outcome += ` · ★${score}`;
  const words = [element("b", "", name), element("span", "small", outcome), element("span", "step", `${place ?? ""}`)];
  const standing = element("li", won ? "winner" : "", drawFace(player), ...words);
  if (won) standing.append(svgSymbol("crown", "#icon-crown"));
  standing.dataset.place = String(place);
  return standing;
}
