/** @type {WeakMap<Element, Boot>} */
const parsed = new WeakMap();

/**
 * What the server has put in a page for its script. Each page's is parsed once.
 * @returns {Boot}
 */
export function readBoot(page = document) {
  const script = page.getElementById("boot");
  if (!script) throw new Error("The page has no #boot");
  const boot = parsed.get(script) ?? JSON.parse(script.textContent);
  parsed.set(script, boot);
  return boot;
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
