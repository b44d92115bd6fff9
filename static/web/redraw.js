import { localize } from "./local-time.js";

// Its name holds the hash of the static files.
const STATIC_FOLDER = new URL("..", import.meta.url).pathname;

/** @type {AbortController | undefined} */
let pendingFetch;

/**
 * This page as the server would draw it now, or null if it cannot be had.
 * After an upgrade it reloads instead, since these scripts may not fit the new page.
 * @param {AbortSignal} [signal]
 * @param {string} [address] of another page instead
 */
export async function fetchPage(signal, address = location.href) {
  const page = await fetch(address, { signal, headers: { "X-Redraw": "1" } })
    .then((answer) => (answer.status < 500 ? answer.text() : Promise.reject()))
    .then((html) => new DOMParser().parseFromString(html, "text/html"))
    .catch(() => null);
  const script = page?.querySelector("script[type=module]")?.getAttribute("src");
  if (!script || script.startsWith(STATIC_FOLDER)) return page;
  location.reload();
  return null;
}

/**
 * Takes parts of the page afresh from the server, keeping the focus and what has been typed, chosen or unfolded.
 * It answers "gone" if the server's page no longer has the first of them.
 * @param {string[]} ids
 */
export async function redraw(...ids) {
  cancelRedraw();
  pendingFetch = new AbortController();
  const page = await fetchPage(pendingFetch.signal);
  if (page && !page.getElementById(ids[0])) return "gone";
  for (const id of ids) replace(document.getElementById(id), page?.getElementById(id));
}

export function cancelRedraw() {
  pendingFetch?.abort();
}

/**
 * @param {HTMLElement | null} old
 * @param {HTMLElement | null | undefined} fresh
 */
function replace(old, fresh) {
  if (!fresh || !old) return;

  // A second tap on a button that was redrawn after the first is still the same intent.
  const pageId = document.querySelector("[name=page_id]")?.getAttribute("value") ?? "";
  for (const field of fresh.querySelectorAll("[name=page_id]")) field.setAttribute("value", pageId);

  const focused = old.contains(document.activeElement) && document.activeElement?.id;
  const fields = [...old.querySelectorAll("input[id]:not([readonly]), select[id]")];
  const unfolded = [...old.querySelectorAll("details[id][open]")];
  localize(fresh);
  old.replaceWith(fresh);
  for (const field of fields) document.getElementById(field.id)?.replaceWith(field);
  for (const { id } of unfolded) document.getElementById(id)?.setAttribute("open", "");
  if (focused) document.getElementById(focused)?.focus();
}
