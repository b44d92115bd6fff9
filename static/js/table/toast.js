import { byId } from "../dom.js";

const TOAST_MS = 3500;
let timer = 0;

/** @param {string} text why something did not happen; empty to take the last one away */
export function toast(text) {
  const box = byId("toast");
  box.textContent = text;
  box.hidden = !text;
  clearTimeout(timer);
  timer = setTimeout(() => {
    box.hidden = true;
  }, TOAST_MS);
}
