// The slap taken ahead: the offer of a try, and its time. The waiting room has it too.

import { announce, byId, setText } from "../../web/dom.js";
import { gettext, inSeconds } from "../../web/i18n.js";

/** @import { GameSocket } from "./game-socket.js" */

export class TryAhead {
  #putOff = false;
  #wasTrying = false;

  /**
   * @param {{ lifetime: Lifetime, socket: GameSocket }} context
   * @param {(words: string) => void} say
   */
  constructor({ lifetime, socket }, say) {
    this.say = say;
    lifetime.on(byId("try-ready"), "click", async () => {
      const { error, message } = await socket.send("reflex", {});
      if (message && error !== "already_tried") say(message);
    });
    lifetime.on(byId("try-later"), "click", () => {
      this.#putOff = true;
      byId("try").hidden = true;
    });
  }

  /** @param {View} view */
  show({ reflex, slap_ahead_ms, slap_ahead_counts_ms, slap_seconds }) {
    const values = { time: inSeconds(slap_ahead_counts_ms ?? 0) };
    const first = gettext("Take your slap now, and it counts at the next 9. Wait for “Slap!”: too early is a miss.");
    const again = gettext("Your slap now counts as %(time)s, and slows at each 9. A new try replaces it.", values);
    const made = gettext("Your slap for the next 9: %(time)s. Only you see it.", values);
    const missed = gettext("Too early or too late! It counts as %(time)s. You try again after the next 9.", values);
    const stored = slap_ahead_ms === null ? "" : slap_ahead_ms < slap_seconds * 1000 ? made : missed;
    if (reflex !== "ready") this.#putOff = false;
    byId("try").hidden = reflex !== "ready" || this.#putOff;
    setText(byId("try-words"), slap_ahead_ms === null ? first : again);
    setText(byId("try-time"), stored);
    if (reflex === "go") announce(gettext("Slap!"));
    if (this.#wasTrying && reflex === null && slap_ahead_ms === slap_ahead_counts_ms) this.say(stored);
    this.#wasTrying = reflex === "wait" || reflex === "go";
  }
}
