import { boot, element, picture } from "../dom.js";

/** @param {string} face a card, or "back" */
export function drawCard(face) {
  return picture("card", `${boot.sprite}#${face}`);
}

/**
 * A colour is always shown with its shape and its name.
 * @param {string} tag
 * @param {string} color
 */
export function drawColor(tag, color) {
  const swatch = element(tag, "", picture("shape", `${boot.sprite}#${color}`), boot.colors[color]);
  swatch.dataset.color = color;
  return swatch;
}
