/** @type {AbortController | undefined} */
let underWay;

/**
 * This page as the server would draw it now, or null if it cannot be had.
 * @param {AbortSignal} [signal]
 */
export function fetchPage(signal) {
  return fetch(location.href, { signal, headers: { "X-Redraw": "1" } })
    .then((answer) => answer.text())
    .then((html) => new DOMParser().parseFromString(html, "text/html"))
    .catch(() => null);
}

/**
 * Takes one part of the page afresh from the server, keeping the focus and what has been typed or chosen.
 * @param {string} id
 */
export async function redraw(id) {
  underWay?.abort();
  underWay = new AbortController();
  const fresh = (await fetchPage(underWay.signal))?.getElementById(id);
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
