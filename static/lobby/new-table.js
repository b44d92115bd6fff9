// The form's estimate follows the seats and the slap, and its switches and its preset follow each other.

import { byId, setText } from "../web/dom.js";

const estimates = JSON.parse(byId("estimates").textContent ?? "{}");
const form = /** @type {HTMLFormElement} */ (byId("estimate").closest("form"));

function showEstimate() {
  const chosen = new FormData(form);
  setText(byId("estimate"), estimates[`${chosen.get("slap_mode")} ${chosen.get("seats")}`] ?? "");
}

/** @type {Record<string, Record<string, boolean>>} */
const presets = JSON.parse(byId("presets").textContent ?? "{}");
const switches = [...byId("switches").querySelectorAll("input")];

form.addEventListener("change", ({ target }) => {
  const { name, value } = /** @type {HTMLInputElement} */ (target);
  if (name === "preset") {
    for (const box of switches) box.checked = presets[value]?.[box.name] ?? box.checked;
    if (value === "own") byId("switches").setAttribute("open", "");
  } else if (switches.some((box) => box === target)) {
    const same = Object.keys(presets).find((key) => switches.every((box) => box.checked === presets[key][box.name]));
    form.preset.value = same ?? "own";
  }
});
form.addEventListener("change", showEstimate);
addEventListener("pageshow", showEstimate); // going back restores the choices, with no change
