// The form's estimate follows the seats and the slap.

import { byId, setText } from "./dom.js";

const estimates = JSON.parse(byId("estimates").textContent ?? "{}");
const form = /** @type {HTMLFormElement} */ (byId("estimate").closest("form"));

function showEstimate() {
  const chosen = new FormData(form);
  setText(byId("estimate"), estimates[`${chosen.get("slap_mode")} ${chosen.get("seats")}`] ?? "");
}

form.addEventListener("change", showEstimate);
addEventListener("pageshow", showEstimate); // going back restores the choices, with no change
