// How the game ended: the headline, the podium and the next step.

import { byId, element, setText } from "../../web/dom.js";
import { SECOND_TAP_MS } from "../../web/forms.js";
import { gettext, namesOf, ngettext } from "../../web/i18n.js";
import { isOver } from "../shared/offers.js";
import { winnersOf } from "../shared/teams.js";
import { showTheEnd } from "./moments.js";
import { Outcome } from "./outcome.js";
import { Rematch } from "./rematch.js";
import { goesOn, showSeries } from "./series.js";
import { drawStanding, standingsOf } from "./standings.js";

/** @import { Context } from "./main.js" */

const STEPS_OF_A_PODIUM = 3;
const RESULT_IN_A_TOURNAMENT_MS = 6000;

export class Result {
  /** @param {Context} context */
  constructor({ lifetime, overlays, boot }) {
    this.wasRunning = !isOver(boot.view);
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
    const hasChampion = Boolean(view.series?.winner);
    lightTheNextStep();
    byId("played-out").hidden = !(view.players[view.seat ?? -1]?.resigned && winner?.level);
    const standings = standingsOf(view, Boolean(view.series)).map(drawStanding);
    const podium = standings.splice(0, hasChampion || winner ? STEPS_OF_A_PODIUM : 0);
    byId("standings").replaceChildren(...(podium.length ? [element("ol", "podium", ...podium)] : []));
    byId("also-ran").replaceChildren(...standings);
    byId("walkover").hidden = !view.walkover || !view.rated || view.players.some(({ level }) => level);
    this.outcome.show(view, standingsOf(view, hasChampion));
    if (justEnded) this.#present(view);
    if (justEnded && this.wasRunning && view.pace === "live") this.#goOnToTheTournament();
  }

  /** It shows who goes on, and leads to the next table. */
  #goOnToTheTournament() {
    const link = document.getElementById("to-tournament");
    if (link) this.lifetime.setTimeout(() => this.overlays.sheet || link.click(), RESULT_IN_A_TOURNAMENT_MS);
  }

  /** @param {View} view */
  #showEndOfLesson(view) {
    const learnt = view.winner === view.seat;
    setText(byId("result-title"), learnt ? gettext("You know how to play!") : gettext("The lesson is over"));
    const learner = drawStanding({ players: [view.players[view.seat ?? 0]], place: 1, won: true });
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
  const champions = view.series?.winner_seats ?? [];
  const winners = champions.length ? champions : winnersOf(view);
  const others = winners.filter((seat) => seat !== view.seat).map((seat) => view.players[seat]);
  const name = namesOf(others.length < winners.length ? [{ name: gettext("You") }, ...others] : others);
  if (champions.length)
    return ngettext("%(name)s won the series!", "%(name)s won the series!", winners.length, { name });
  if (view.annulled) return gettext("The game was annulled");
  if (view.winner === null) return gettext("The game was abandoned");
  if (!winners.length) return gettext("The bot standing in for %(name)s won", { name: view.players[view.winner].name });
  return ngettext("%(name)s won!", "%(name)s won!", winners.length, { name });
}
