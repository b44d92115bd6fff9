// A second tap in the same spot, or a key that is held or pressed twice, is still the first one's intent.
// The server cannot tell: by then another card or button has slid under the finger, and makes a move of its own.
// The guard is the tab's, and outlasts a swap of pages: the hand is dealt where the Start button was.

import { isSameSpot, SECOND_TAP_MS } from "../../web/forms.js";

const CONTROLS =
  "#start, #hand button, #deck, #uno, .swap, #prompts :is(a, button):not(#missed-earlier), #planner button, #resign-confirm, #start-with-bots, [data-phrase], .catch";

/** @typedef {import("../../web/forms.js").Spot | string} Gesture a spot, or a key */

/** @type {Gesture | null} */
let latest = null;
/** @type {Gesture | null} The last one that did something. */
let guarded = null;
let guardedUntil = 0;
let isSecond = false;

/** The gesture under way has done something. */
export function guard() {
  guarded = latest;
  guardLonger();
}

/** On a slow line the table changes long after the tap, so the wait starts again from the server's answer. */
export function guardLonger() {
  guardedUntil = performance.now() + SECOND_TAP_MS;
}

/** Someone else has moved, so whatever comes next answers them. */
export function stopGuarding() {
  guarded = null;
}

/** @param {Gesture} gesture */
function begin(gesture) {
  const same =
    typeof gesture === "string" || typeof guarded === "string"
      ? gesture === guarded
      : guarded !== null && isSameSpot(gesture, guarded);
  if (!same && typeof guarded === "string") guarded = null;
  latest = gesture;
  isSecond = same && performance.now() < guardedUntil;
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopPropagation();
}

/**
 * @param {Event} event
 * @param {string} selector
 */
function isOn(event, selector) {
  return event.target instanceof Element && event.target.closest(selector) !== null;
}

addEventListener(
  "pointerdown",
  (event) => {
    begin({ x: event.clientX, y: event.clientY });
    // A real slap is never held back. Only a reflex try's wait is, where a second tap on Ready would be a false start.
    if (isSecond && isOn(event, "#slap.not-yet")) swallow(event);
  },
  true,
);

addEventListener(
  "click",
  (event) => {
    // With no `detail` it is from a key, which was judged as it went down, or from a screen reader.
    if (event.detail && isSecond && !isOn(event, "#rematch")) swallow(event);
    else if (!event.detail && latest !== " ") return;
    else if (isOn(event, CONTROLS)) guard();
  },
  true,
);

addEventListener(
  "keydown",
  (event) => {
    begin(event.key);
    const slaps = event.key === " " && document.getElementById("slap")?.getClientRects().length;
    if (slaps || isOn(event, "input")) return;
    if (isSecond || (event.repeat && event.key === "Enter")) swallow(event);
  },
  true,
);
