// The part of the result that no view has: the change of rating or of the standings, the best moment, and sharing.

import { byId, element } from "../../web/dom.js";
import { gettext, namesOf, ngettext } from "../../web/i18n.js";
import { offerToShare } from "../../web/share.js";

// A worker enters the game in the ratings a moment after its end.
const ASK_AGAIN_MS = [500, 1000, 2000, 4000, 8000, 15_000, 30_000];

export class Outcome {
  /** @type {string | undefined} */
  #shownFor;

  /** @param {Lifetime} lifetime */
  constructor(lifetime) {
    this.lifetime = lifetime;
  }

  /**
   * @param {View} view of an ended game
   * @param {import("./standings.js").Standing[]} ranked by their places in what the headline names: the game, or its series
   */
  show(view, ranked) {
    const winners = ranked.find(({ won }) => won)?.players ?? [];
    byId("sharing").hidden = !winners.length;
    const won = ngettext("%(name)s won at UNO!", "%(name)s won at UNO!", winners.length, { name: namesOf(winners) });
    const places = ranked.map(({ players, place }) => `${place}. ${namesOf(players)}`).join("\n");
    offerToShare(byId("share-result-link"), `${won}\n${places}\n`);

    const key = [view.id, view.annulled, ...view.players.map(({ name }) => name)].join();
    if (key === this.#shownFor) return;
    this.#shownFor = key;
    byId("gains").replaceChildren();
    byId("best-moment").hidden = true;
    this.#fill(view, key);
  }

  /**
   * @param {View} view
   * @param {string} key
   */
  async #fill(view, key) {
    const inTheGroup = view.seat !== null && "inTheGroup" in byId("gains").dataset;
    for (const ms of ASK_AGAIN_MS) {
      const [result, group] = await Promise.all([
        this.lifetime.fetchJson(`/games/${view.id}/result/`),
        inTheGroup ? this.lifetime.fetchJson(`/groups/${view.group}/games/${view.id}/climb/`) : null,
      ]);
      if (key !== this.#shownFor) return;
      if (result) showGains(view, result, group?.climb ?? null);
      const hasRating = result && (result.entered || !view.rated || view.players.some(({ level }) => level));
      if (hasRating) return;
      await this.lifetime.sleep(ms);
    }
  }
}

/**
 * @param {View} view
 * @param {GameResult} result
 * @param {Climb | null} climb
 */
function showGains(view, { rating, rating_change, best_moment }, climb) {
  const gains = [];
  if (climb) gains.push(drawGain(climb.gained, inTheStandings(climb)));
  if (rating_change !== null) gains.push(drawGain(rating_change, gettext("Rating: %(rating)s", { rating })));
  if (gains.length !== byId("gains").children.length) byId("gains").replaceChildren(...gains);
  byId("best-moment").hidden = !best_moment;
  byId("best-moment").setAttribute("href", `/games/${view.id}/match/?move=${best_moment?.move}`);
  byId("best-words").textContent = best_moment?.words ?? "";
}

/** @param {Climb} climb */
function inTheStandings({ points, rank, rank_without }) {
  const values = { points, rank, was: rank_without };
  return rank_without === null || rank_without === rank
    ? gettext("No. %(rank)s in the group, on %(points)s", values)
    : gettext("From no. %(was)s to no. %(rank)s in the group, on %(points)s", values);
}

/**
 * @param {number} change
 * @param {string} words
 */
function drawGain(change, words) {
  const signed = change < 0 ? `−${-change}` : `+${change}`;
  return element("span", ["down", "level", "up"][Math.sign(change) + 1], element("b", "", signed), " ", words);
}
