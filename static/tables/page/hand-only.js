// While a TV shows the table, a phone can be just a large hand, and leave the sound to the TV.

import { byId } from "../../web/dom.js";
import { local } from "../../web/storage.js";
import { leaveSoundToTheTv } from "../shared/sound.js";

/** @import { Context } from "./main.js" */

const ASK_AGAIN_MS = 15_000;

/**
 * The choice lasts from table to table, and counts only where there is a TV. Nobody else's page asks whether there is.
 * @param {Context} context
 */
export function offerHandOnly({ lifetime, overlays }) {
  const toggle = document.getElementById("hand-only");
  if (!toggle) return;
  let isChosen = local.get("hand-only", false);

  const show = () => {
    const isOn = isChosen && !toggle.hidden;
    toggle.setAttribute("aria-checked", String(isOn));
    byId("table").classList.toggle("hand-only", isOn);
    leaveSoundToTheTv(isOn);
    dispatchEvent(new Event("resize")); // the hand lays itself out again
  };
  const ask = async () => {
    const answer = await lifetime.fetchJson(toggle.dataset.asks ?? "");
    if (!answer || answer.on_tv === !toggle.hidden) return;
    toggle.hidden = !answer.on_tv;
    show();
  };

  lifetime.on(toggle, "click", () => {
    isChosen = !isChosen;
    local.set("hand-only", isChosen);
    show();
    overlays.openSheet();
  });
  lifetime.on(overlays, "sheet", () => overlays.sheet === "menu" && ask());
  lifetime.setInterval(() => isChosen && !document.hidden && ask(), ASK_AGAIN_MS);
  lifetime.onEnd(() => leaveSoundToTheTv(false));
  if (isChosen) ask();
}
