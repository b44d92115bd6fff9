// A slap as a race: a lane for each hand, in the order in which they landed.

import { slappersInOrder } from "../tables/shared/animations.js";
import { drawFace } from "../tables/shared/cards.js";
import { element, svgSymbol } from "../web/dom.js";
import { gettext, inSeconds } from "../web/i18n.js";

const RACE_MS = 900;
const MANY_LANES = 6;

/**
 * It is the moment when the first hand lands, so each other one is as far along as its time had brought it.
 * @param {HTMLElement} root
 * @param {TvTable} table
 * @param {GameEvent} lost
 */
export function drawPhotoFinish(root, { players }, lost) {
  const times = lost.times ?? [];
  const slappers = slappersInOrder(lost);
  const missed = [...players.keys()].filter((seat) => !slappers.includes(seat) && !players[seat].resigned);
  missed.sort((one, other) => Number(one === lost.seat) - Number(other === lost.seat));
  const best = Math.max(1, Number(times[slappers[0]]));

  const lanes = [...slappers, ...missed].map((seat) => {
    const ms = times[seat];
    const hand = svgSymbol("icon", "#icon-slap");
    const run = element("span", "run", hand);
    run.dataset.tint = players[seat].avatar_color;
    const width = `${typeof ms === "number" ? (100 * best) / Math.max(best, ms) : 0}%`;
    run.style.width = width;
    run.animate([{ width: "0%" }, { width }], { duration: RACE_MS, easing: "ease-out" });
    const time = element("b", "time", typeof ms === "number" ? inSeconds(ms) : gettext("Missed"));
    const forfeit = element("b", "forfeit", seat === lost.seat ? "+1" : "");
    const name = element("b", "name", players[seat].name);
    return element(
      "li",
      seat === lost.seat ? "lost" : "",
      drawFace(players[seat]),
      name,
      element("span", "lane", run),
      time,
      forfeit,
    );
  });
  const title = lost.lot ? `${gettext("Photo finish")} · ${gettext("By lot")}` : gettext("Photo finish");
  root.replaceChildren(element("h2", "", title), element("ol", lanes.length > MANY_LANES ? "many" : "", ...lanes));
  root.hidden = false;
}
