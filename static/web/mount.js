// Mounts the page's `<script data-mount>`, and puts one such page in another's place.
// A page load would lock the sound again, and drop a phone's keyboard.

import { cancelRedraw } from "./redraw.js";

const SHEETS = "link[rel=stylesheet]";

/** @type {() => void} */
let unmount;

/** @type {SwapPage} */
async function swapPage(page, address, handOver) {
  try {
    const oldSheets = [...document.querySelectorAll(SHEETS)];
    const [mount, ...sheets] = await Promise.all([mountOf(page), ...[...page.querySelectorAll(SHEETS)].map(preload)]);

    // Nothing is awaited from here on, so no key or tap falls between the two pages.
    const handover = handOver();
    unmount();
    cancelRedraw();
    for (const sheet of sheets) sheet.removeAttribute("media");
    for (const sheet of oldSheets) sheet.remove();
    history.replaceState(null, "", address);
    document.title = page.title;
    document.body.replaceChildren(...page.body.childNodes);
    scrollTo(0, 0);
    unmount = mount(swapPage, handover);
  } catch (error) {
    reportError(error);
    history.replaceState(null, "", address);
    location.reload();
  }
}

/**
 * @param {Document} page
 * @returns {Promise<Mount>}
 */
async function mountOf(page) {
  const module = await import(page.querySelector("script[data-mount]")?.getAttribute("src") ?? "");
  return module.mount;
}

/**
 * @param {Element} link
 * @returns {Promise<HTMLLinkElement>}
 */
function preload(link) {
  const sheet = document.createElement("link");
  Object.assign(sheet, { rel: "stylesheet", media: "not all", href: link.getAttribute("href") });
  document.head.append(sheet);
  return new Promise((resolve, reject) => {
    sheet.onload = () => resolve(sheet);
    sheet.onerror = reject;
  });
}

unmount = (await mountOf(document))(swapPage);
