// The result's offer of a rematch. No view of this game tells that the rematch was dealt, so the page asks.
import { byId, setText } from "../../web/dom.js";
import { SECOND_TAP_MS } from "../../web/forms.js";
import { gettext } from "../../web/i18n.js";
import { goesOn } from "./series.js";

/** @type {View | undefined} */
let shown;
/** @type {GameResult["rematch"]} */
let state = null;

/**
 * @param {View} view
 * @param {boolean} justEnded
 */
export function showRematch(view, justEnded) {
  const isNew = view.rematch !== shown?.rematch;
  shown = view;
  if (isNew) state = view.rematch ? "open" : null;
  draw(view);
  if (isNew) ask();
  if (justEnded) hold();
}

/** @param {View} view */
function draw(view) {
  const plays = view.seat !== null;
  const wasMissed = state === "to_watch" || state === "missed";
  byId("rematch-missed").hidden = !(plays && wasMissed);
  byId("follow-rematch").hidden = plays ? state !== "to_watch" : state === null || state === "missed";
  byId("follow-rematch").setAttribute("href", `/games/${view.rematch}/`);
  const button = document.getElementById("rematch");
  if (!button) return;
  button.hidden = goesOn(view) || wasMissed;
  if (state === "yours") setText(button, gettext("Go to the rematch"));
  else setText(button, state ? gettext("Join the rematch") : gettext("Rematch"));
}

async function ask() {
  const view = shown;
  if (!view?.rematch || document.hidden) return;
  /** @type {GameResult | null} */
  const result = await fetch(`/games/${view.id}/result/`)
    .then((answer) => answer.json())
    .catch(() => null);
  if (!result || shown?.rematch !== view.rematch) return;
  state = result.rematch;
  draw(shown);
}

/** It appears where "Yes, resign" was, so it shows that it waits out a second tap. */
function hold() {
  const button = document.getElementById("rematch");
  button?.setAttribute("disabled", "");
  setTimeout(() => button?.removeAttribute("disabled"), SECOND_TAP_MS);
}

document.addEventListener("site-news", ask);
document.addEventListener("visibilitychange", ask);
