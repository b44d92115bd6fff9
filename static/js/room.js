// The waiting room: it keeps the list of players fresh, and gives way to the table at the deal.

import { Chat } from "./chat.js";
import { announce, boot, byId } from "./dom.js";
import { gettext } from "./i18n.js";
import { Line } from "./line.js";

let seating = describe(boot.view);

const line = new Line(boot.view, 0, {
  onView(view) {
    if (view.status !== "waiting") return location.reload();
    chat.show(view);
    if (describe(view) === seating) return;
    seating = describe(view);
    announce(gettext("At the table: %(names)s.", { names: view.players.map(({ name }) => name).join(", ") }));
    redrawSeats();
  },
});
const chat = new Chat(line, boot.view);

/** @param {View} view */
function describe(view) {
  return JSON.stringify([view.host, view.players]);
}

async function redrawSeats() {
  const asked = seating;
  const html = await fetch(location.href).then(
    (answer) => answer.text(),
    () => "",
  );
  const seats = new DOMParser().parseFromString(html, "text/html").getElementById("seats");
  if (seats && asked === seating) byId("seats").replaceWith(seats);
}

document.getElementById("copy-invite")?.addEventListener("click", async () => {
  const invite = /** @type {HTMLInputElement} */ (byId("invite"));
  invite.select();
  // The clipboard API exists only over HTTPS and on localhost.
  if (navigator.clipboard) await navigator.clipboard.writeText(invite.value);
  else document.execCommand("copy");
  byId("copy-invite").textContent = gettext("Copied");
});
