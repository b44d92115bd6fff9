// The slap taken ahead: beginning a try, and telling its time. `suggestions.js` says when it is offered.

import { announce, byId, setText } from "../../web/dom.js";
import { gettext, inPlainSeconds } from "../../web/i18n.js";

/** @import { Context } from "./main.js" */

export class TryAhead {
  #wasTrying = false;

  /** @param {Context} context */
  constructor({ lifetime, socket, overlays }) {
    this.overlays = overlays;
    for (const button of document.querySelectorAll("[data-tries]")) {
      lifetime.on(button, "click", async () => {
        overlays.openSheet();
        const { error, message } = await socket.send("reflex", {});
        if (message && error !== "already_tried") overlays.toast(message);
      });
    }
  }

  /** @param {View} view */
  show({ reflex, slap_ahead_ms, slap_ahead_counts_ms, slap_seconds }) {
    const values = { time: inPlainSeconds(slap_ahead_counts_ms ?? 0) };
    const first = gettext("Time your reflex: it slaps for you at the next 9.");
    const again = gettext("Your slap has slowed to %(time)s.", values);
    const made = gettext("Your slap for the next 9: %(time)s. Only you see it.", values);
    const missed = gettext("Too early or too late! It counts as %(time)s. You try again after the next 9.", values);
    const stored = slap_ahead_ms === null ? "" : slap_ahead_ms < slap_seconds * 1000 ? made : missed;
    byId("try-again").hidden = reflex !== "ready";
    setText(byId("try-words"), slap_ahead_ms === null ? first : again);
    setText(byId("try-time"), stored || first);
    if (reflex === "go") announce(gettext("Slap!"));
    const isFresh = (slap_ahead_counts_ms ?? 0) <= (slap_ahead_ms ?? 0); // with a head start it counts as less
    if (this.#wasTrying && reflex === null && isFresh) this.overlays.toast(stored);
    this.#wasTrying = reflex === "wait" || reflex === "go";
  }
}
