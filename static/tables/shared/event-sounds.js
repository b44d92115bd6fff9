// What each event of a game sounds and feels like. `animations.js` has what it looks like.

import { BETWEEN_HANDS_MS, slappersInOrder } from "./animations.js";
import { play, vibrate } from "./sound.js";

export const AFTER_THE_CARD = { afterMs: 120 };
const MAX_SEMITONES = 18;

/**
 * @param {GameEvent} event
 * @param {number | null} seat of whoever listens
 */
export function soundOf(event, seat) {
  switch (event.kind) {
    case "played":
      return play("card");
    case "drew":
      return event.why === "slap" || play("draw");
    case "owes":
      return play("debt", { ...AFTER_THE_CARD, semitonesUp: Math.min(event.count ?? 0, MAX_SEMITONES) });
    case "swapped":
      return play("swap", AFTER_THE_CARD);
    case "silence":
      return play("hush", AFTER_THE_CARD);
    case "called":
      return play("call", AFTER_THE_CARD);
    case "cut":
      vibrate([40]);
      return play("cut");
    case "caught":
      vibrate(event.target === seat ? [90, 50, 90] : [40]);
      return play("caught");
    case "slap_lost":
      for (const place of slappersInOrder(event).keys()) play("hand", { afterMs: (place + 1) * BETWEEN_HANDS_MS });
      return event.seat === seat && vibrate([60, 40, 160]);
  }
}
