// What every form needs, the admin's too.

import { session } from "./storage.js";

export const SECOND_TAP_MS = 500;
const SAME_SPOT_PX = 24;

/** @typedef {{ x: number, y: number }} Spot */

/**
 * @param {Spot} one
 * @param {Spot} other
 */
export function isSameSpot(one, other) {
  return Math.hypot(one.x - other.x, one.y - other.y) < SAME_SPOT_PX;
}

/** The server takes two like forms with one page's id for one intent. A page that is come back to means a new one. */
addEventListener("pageshow", (event) => {
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (!event.persisted && arrival?.type !== "back_forward") return;
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  for (const field of document.getElementsByName("page_id")) field.setAttribute("value", id);
});

// A second tap can outlive its page, and land on the next row's button. The server would see two intents.
addEventListener(
  "click",
  (event) => {
    if (!event.detail) return;
    const button = /** @type {Element} */ (event.target).closest("button");
    const posts = button?.form?.getAttribute("method") === "post";
    const asks = posts ? `${button.form?.getAttribute("action")} ${button.value}` : "";
    const tap = { asks, x: event.clientX, y: event.clientY, at: Date.now() };
    const last = session.get("form-tap", { ...tap, asks: "" });
    const isSecond = last.asks && tap.at - last.at < SECOND_TAP_MS && isSameSpot(tap, last);
    if (!isSecond) session.set("form-tap", tap);
    else if (posts && asks !== last.asks) event.preventDefault();
  },
  true,
);

// Text past a field's limit stays in the field, which says so as soon as it is passed.
addEventListener("input", ({ target: field }) => {
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) || !field.dataset.maxlength) return;
  const length = [...field.value.trim()].length;
  const wasValid = !field.validity.customError;
  field.setCustomValidity(length > Number(field.dataset.maxlength) ? `${field.dataset.tooLong} (${length})` : "");
  if (wasValid && field.validity.customError) field.reportValidity();
});

// A browser cannot show its complaint about a field that is folded away.
addEventListener(
  "invalid",
  (event) => /** @type {Element} */ (event.target).closest("details")?.setAttribute("open", ""),
  true,
);

// So that a reload asks for the page, and does not send its form again.
const shownOnce = document.querySelector("[data-shown-once]");
if (shownOnce) history.replaceState(null, "", shownOnce.getAttribute("data-shown-once"));

// A button of another form would throw away what has been typed into this one.
document.getElementById("thissite_form")?.addEventListener("input", () => {
  for (const button of document.querySelectorAll("[data-after-saving]")) button.setAttribute("disabled", "");
  document.getElementById("save-first")?.removeAttribute("hidden");
});
