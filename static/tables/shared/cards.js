// Cards, colours and faces, from the sprites and names that the page gives.

import { element, readBoot, svgSymbol } from "../../web/dom.js";

/** @param {string} card */
export function cardName(card) {
  return readBoot().cards[card];
}

/** @param {string} color */
export function colorName(color) {
  return readBoot().colors[color];
}

/** @param {string} face a card, or "back" */
export function drawCard(face) {
  return svgSymbol("card", `${readBoot().sprite}#${face}`);
}

/** @param {Player} player */
export function drawFace({ avatar, avatar_color }) {
  const face = svgSymbol("face", `${readBoot().faces}#${avatar}`);
  face.dataset.tint = avatar_color;
  return face;
}

/**
 * A colour is always shown with its shape and its name.
 * @param {string} tag
 * @param {string} color
 */
export function drawColor(tag, color) {
  const swatch = element(tag, "", svgSymbol("shape", `${readBoot().sprite}#${color}`), colorName(color));
  swatch.dataset.color = color;
  return swatch;
}
