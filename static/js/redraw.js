/** @type {AbortController | undefined} */
let underWay;

/**
 * Takes one part of the page afresh from the server, keeping the focus and what has been typed or chosen.
 * @param {string} id
 */
export async function redraw(id) {
  underWay?.abort();
  underWay = new AbortController();
  const html = await fetch(location.href, { signal: underWay.signal })
    .then((answer) => answer.text())
    .catch(() => "");
  const fresh = new DOMParser().parseFromString(html, "text/html").getElementById(id);
  const old = document.getElementById(id);
  if (!fresh || !old) return;

  const focused = old.contains(document.activeElement) && document.activeElement?.id;
  const fields = /** @type {HTMLInputElement[]} */ ([...old.querySelectorAll("input[id], select[id]")]);
  old.replaceWith(fresh);
  for (const field of fields) document.getElementById(field.id)?.replaceWith(field);
  if (focused) document.getElementById(focused)?.focus();
}
