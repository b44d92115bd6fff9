// Offers push or email to someone whom no notification can reach, once for each table over days.

import { byId } from "../../web/dom.js";
import { local, seatKey } from "../../web/storage.js";

/**
 * @param {Lifetime} lifetime
 * @param {View} view
 */
export async function offerNotifications(lifetime, view) {
  const offer = document.getElementById("push");
  const key = seatKey(view, "offered-notices");
  if (!offer || local.get(key, false)) return;
  offer.hidden = false;
  lifetime.on(byId("push-later"), "click", () => {
    offer.hidden = true;
    local.set(key, true);
  });
  const { startPushSwitch } = await lifetime.whileAlive(import("../../notifications/push.js"));
  await startPushSwitch();
}
