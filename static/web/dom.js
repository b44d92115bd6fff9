export let boot = bootOf(document);

/**
 * @param {Document} page
 * @returns {Boot}
 */
export function bootOf(page) {
  return JSON.parse(page.getElementById("boot")?.textContent ?? "null");
}

/** For when another page has taken this one's place. */
export function readBootAgain(page = document) {
  boot = bootOf(page);
}

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`The page has no #${id}`);
  return found;
}

/**
 * Strings become text nodes, so nothing that a player wrote is ever read as markup.
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} className
 * @param {string} href a symbol's address
 */
export function svgSymbol(className, href) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const use = document.createElementNS("http://www.w3.org/2000/svg", "use");
  svg.setAttribute("class", className);
  svg.setAttribute("aria-hidden", "true");
  use.setAttribute("href", href);
  svg.append(use);
  return svg;
}

/** @param {string} face a card, or "back" */
export function drawCard(face) {
  return svgSymbol("card", `${boot.sprite}#${face}`);
}

/** @param {Player} player */
export function drawFace({ avatar, avatar_color }) {
  const face = svgSymbol("face", `${boot.faces}#${avatar}`);
  face.dataset.tint = avatar_color;
  return face;
}

/**
 * A colour is always shown with its shape and its name.
 * @param {string} tag
 * @param {string} color
 */
export function drawColor(tag, color) {
  const swatch = element(tag, "", svgSymbol("shape", `${boot.sprite}#${color}`), boot.colors[color]);
  swatch.dataset.color = color;
  return swatch;
}

/**
 * Leaves an unchanged text alone, which a live region would otherwise read out again.
 * @param {Element} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * Adds to a scrolling list, and follows its end unless the reader has scrolled back.
 * @param {HTMLElement} feed
 * @param {Element[]} items
 */
export function appendToFeed(feed, items) {
  if (!items.length) return;
  const following = feed.scrollHeight - feed.scrollTop - feed.clientHeight < 40;
  feed.append(...items);
  if (following) feed.scrollTop = feed.scrollHeight;
}

/**
 * Has a screen reader say it.
 * @param {string} text
 */
export function announce(text) {
  const announcer = byId("announcer");
  announcer.append(element("p", "", text));
  while (announcer.children.length > 10) announcer.firstElementChild?.remove();
}
