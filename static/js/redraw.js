// Its name holds the hash of the static files.
const SCRIPTS_FOLDER = new URL(".", import.meta.url).pathname;

/** @type {AbortController | undefined} */
let pendingFetch;

/**
 * This page as the server would draw it now, or null if it cannot be had.
 * After an upgrade it reloads instead, since these scripts may not fit the new page.
 * @param {AbortSignal} [signal]
 */
export async function fetchPage(signal) {
  const page = await fetch(location.href, { signal, headers: { "X-Redraw": "1" } })
    .then((answer) => answer.text())
    .then((html) => new DOMParser().parseFromString(html, "text/html"))
    .catch(() => null);
  const script = page?.querySelector("script[type=module]")?.getAttribute("src");
  if (!script || script.startsWith(SCRIPTS_FOLDER)) return page;
  location.reload();
  return null;
}

/**
 * Takes one part of the page afresh from the server, keeping the focus and what has been typed or chosen.
 * @param {string} id
 */
export async function redraw(id) {
  pendingFetch?.abort();
  pendingFetch = new AbortController();
  const fresh = (await fetchPage(pendingFetch.signal))?.getElementById(id);
  const old = document.getElementById(id);
  if (!fresh || !old) return;

  // A second tap on a button that was redrawn after the first is still the same intent.
  const pageId = document.querySelector("[name=page_id]")?.getAttribute("value") ?? "";
  for (const field of fresh.querySelectorAll("[name=page_id]")) field.setAttribute("value", pageId);

  const focused = old.contains(document.activeElement) && document.activeElement?.id;
  const fields = /** @type {HTMLInputElement[]} */ ([...old.querySelectorAll("input[id], select[id]")]);
  old.replaceWith(fresh);
  for (const field of fields) document.getElementById(field.id)?.replaceWith(field);
  if (focused) document.getElementById(focused)?.focus();
}
