// Offers push or email to someone whom no notice can reach, once for each table over days.

import { byId } from "../../web/dom.js";
import { local, seatKey } from "../../web/storage.js";

/** @param {View} view */
export async function offerNotifications(view) {
  const offer = document.getElementById("push");
  const key = seatKey(view, "offered-notices");
  if (!offer || local.get(key, false)) return;
  offer.hidden = false;
  byId("push-later").addEventListener("click", () => {
    offer.hidden = true;
    local.set(key, true);
  });
  const { startPushSwitch } = await import("../../notifications/push.js");
  await startPushSwitch();
}
