// The waiting room: it keeps the list of players fresh, and gives way to the table at the deal.

import { Chat } from "./chat.js";
import { announce, boot, byId } from "./dom.js";
import { gettext } from "./i18n.js";
import { Line } from "./line.js";
import { redraw } from "./redraw.js";
import { offerToShare } from "./share.js";

let seating = describe(boot.view);

const line = new Line(boot.view, 0, {
  onView(view) {
    if (view.status !== "waiting") return location.reload();
    chat.show(view);
    if (describe(view) === seating) return;
    seating = describe(view);
    announce(gettext("At the table: %(names)s.", { names: view.players.map(({ name }) => name).join(", ") }));
    redraw("seats");
  },
});
const chat = new Chat(line, boot.view);

/** @param {View} view */
function describe(view) {
  return JSON.stringify([view.host, view.players, view.notes]);
}

const share = document.getElementById("share");
if (share) offerToShare(share, gettext("Come and play UNO with me!"));

document.getElementById("copy-invite")?.addEventListener("click", async () => {
  const invite = /** @type {HTMLInputElement} */ (byId("invite"));
  invite.select();
  // The clipboard API exists only over HTTPS and on localhost.
  if (navigator.clipboard) await navigator.clipboard.writeText(invite.value);
  else document.execCommand("copy");
  byId("copy-invite").textContent = gettext("Copied");
});
