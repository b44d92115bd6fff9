// What the player's buttons and keys do.

import { byId } from "../../web/dom.js";
import { offered } from "../shared/offers.js";
import { listenToKeys } from "./keys.js";

/** @import { Table } from "./main.js" */

/**
 * @param {Lifetime} lifetime
 * @param {Table} table
 */
export function listenToControls(lifetime, table) {
  const { controller, hand, slap } = table;
  const draw = () => table.act(() => controller.draw());
  const choose = (/** @type {"pass" | "challenge"} */ verb) => () => table.act(() => controller.choose(verb));
  lifetime.on(byId("deck"), "click", draw);
  lifetime.on(byId("draw"), "click", draw);
  lifetime.on(byId("pass"), "click", choose("pass"));
  lifetime.on(byId("challenge"), "click", choose("challenge"));
  lifetime.on(byId("uno"), "click", () => controller.uno());
  lifetime.on(byId("resign-confirm"), "click", () => table.act(() => controller.sendNow({ do: "resign" })));
  listenToKeys(lifetime, {
    slap: (event) => slap.slap(event),
    move: (step) => (controller.chooser.moves.length ? controller.chooser : hand).moveFocus(step),
    back: () => (controller.chooser.moves.length ? controller.cancel() : table.act(() => controller.cancel())),
    letters: {
      d: draw,
      p: choose("pass"),
      b: choose("challenge"),
      u: () => controller.uno(),
      x: () => offered(controller.view, "cut").length && table.act(() => controller.tap(controller.view.top)),
      c: () => offered(controller.view, "catch").map((move) => controller.sendNow(move)),
    },
  });
}
