// Keeps the form's three levels in step: the kind of table, its rules' preset, and each rule's switch.

import { byId, setText } from "../web/dom.js";

/** @param {string} id */
const read = (id) => JSON.parse(byId(id).textContent ?? "{}");

/** @type {Record<string, string>} */
const estimates = read("estimates");
/** @type {Record<string, Record<string, boolean>>} */
const presets = read("presets");
/** @type {Record<string, Record<string, string>>} */
const kinds = read("kinds");
/** @type {Record<string, number[]>} */
const seatsForTeams = read("seats-for-teams");

const form = /** @type {HTMLFormElement} */ (byId("estimate").closest("form"));
const switches = [...byId("switches").querySelectorAll("input")];

function setSwitches() {
  for (const box of switches) box.checked = presets[form.preset.value]?.[box.name] ?? box.checked;
}

function showPreset() {
  const same = Object.keys(presets).find((key) => switches.every((box) => box.checked === presets[key][box.name]));
  form.preset.value = same ?? "own";
}

/** A kind that stayed chosen would override, on the server, the field that no longer fits it. */
function showKind() {
  const unused = form.pace.value === "live" ? "days_turn" : "live_turn";
  for (const tile of form.kind) {
    const values = Object.entries(kinds[tile.value]);
    tile.checked = values.every(([name, value]) => name === unused || form[name].value.replace(/\.0$/, "") === value);
  }
}

/** Only the numbers of seats that divide into the teams can be chosen. */
function fitSeats() {
  const fitting = seatsForTeams[form.teams.value];
  for (const option of form.seats.options) option.disabled = !fitting.includes(Number(option.value));
  form.seats.value = fitting.find((seats) => seats >= Number(form.seats.value)) ?? fitting.at(-1);
}

/** A kind that is played at either pace takes that choice out of the fold. */
function placePace() {
  const isOpen = form.kind.value && !("pace" in kinds[form.kind.value]);
  byId(isOpen ? "open-hands" : "live-turn").before(byId("pace"));
}

function showEstimate() {
  setText(byId("estimate"), estimates[form.seats.value] ?? "");
}

form.addEventListener("input", ({ target }) => {
  const { name, value } = /** @type {HTMLInputElement} */ (target);
  if (name === "kind") for (const [field, set] of Object.entries(kinds[value])) form[field].value = set;
  if (name === "kind" || name === "preset") setSwitches();
  else if (switches.some((box) => box === target)) showPreset();
  if (name === "preset" && value === "own") byId("switches").setAttribute("open", "");
  showKind();
  if (name === "kind") placePace();
  fitSeats();
  showEstimate();
});
// Going back restores the choices, with no event.
addEventListener("pageshow", () => {
  placePace();
  fitSeats();
  showEstimate();
});
