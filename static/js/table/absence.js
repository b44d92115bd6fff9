// Playing over days: coming back, the reflex slap's "ready", standing orders, a pause and the nudge.

import { boot, byId, setText } from "../dom.js";
import { gettext } from "../i18n.js";
import { offerToShare } from "../share.js";
import { isOver } from "./offers.js";
import { toast } from "./toast.js";

/** @import { Line } from "../line.js" */

const when = new Intl.DateTimeFormat(document.documentElement.lang, { dateStyle: "medium", timeStyle: "short" });

export class Absence {
  /** @param {Line} line */
  constructor(line) {
    /** @type {Line["send"]} */
    const send = async (type, body) => {
      const answer = await line.send(type, body);
      toast(answer.message ?? "");
      return answer;
    };
    document.getElementById("back")?.addEventListener("click", () => send("back", {}));
    document.getElementById("ready")?.addEventListener("click", () => send("reflex", {}));
    for (const box of /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("#orders input"))) {
      box.addEventListener("change", () => send("orders", { [box.name]: box.checked }));
    }
  }

  /** @param {View} view */
  show(view) {
    setText(byId("standstill"), standstill(view));
    byId("standstill").hidden = !byId("standstill").textContent;
    if (view.seat === null) return;

    const me = view.players[view.seat];
    const playing = !isOver(view) && !me.resigned;
    byId("away").hidden = !(playing && me.away && !me.bot);
    byId("reflex").hidden = view.reflex !== "ready" || me.away;
    for (const part of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-while]"))) {
      part.hidden = !playing || part.dataset.while !== (view.paused_by ?? "playing");
    }

    const awaited = view.turn === null || view.turn === view.seat ? null : view.players[view.turn];
    const nudge = byId("nudge");
    nudge.hidden = !awaited || awaited.bot || isOver(view) || (boot.view.pace === "live" && !awaited.away);
    if (!awaited) return;
    setText(nudge, gettext("Nudge %(name)s", awaited));
    offerToShare(nudge, gettext("%(name)s, it is your turn at UNO!", awaited));
  }
}

/**
 * Why no clock is running, if it is for more than a moment.
 * @param {View} view
 */
function standstill(view) {
  if (view.paused_by === "absence") return gettext("Everyone is away. The game waits for someone to come back.");
  if (view.paused_by) return gettext("The game is paused.");
  if (!view.resting_until || view.turn === null) return "";
  const { name, vacation_until } = view.players[view.turn];
  if (vacation_until) {
    return gettext("%(name)s is on vacation until %(time)s.", { name, time: when.format(new Date(vacation_until)) });
  }
  return gettext("%(name)s’s clock sleeps until %(time)s.", { name, time: when.format(new Date(view.resting_until)) });
}
