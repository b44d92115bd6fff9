import { byId } from "../dom.js";

const LEAST_MS = 3500;
const MS_FOR_A_LETTER = 60;
let timer = 0;

/** @param {string} text why something did not happen; empty to take the last one away */
export function toast(text) {
  const box = byId("toast");
  box.textContent = text;
  box.hidden = !text;
  clearTimeout(timer);
  timer = setTimeout(
    () => {
      box.hidden = true;
    },
    Math.max(LEAST_MS, MS_FOR_A_LETTER * text.length),
  );
}
