// Buttons that copy a field, and links to a chat app that open the device's share sheet where it has one.

const DONE_MS = 3000;

addEventListener("click", async (event) => {
  const control = /** @type {Element} */ (event.target).closest("[data-copies], [data-shares]");
  if (!(control instanceof HTMLElement)) return;
  const { copies, shares, url, done } = control.dataset;
  if (shares && navigator.share) {
    event.preventDefault();
    navigator.share({ text: shares, url }).catch(() => {}); // it rejects when the player closes the sheet
  }
  const field = copies && document.getElementById(copies);
  const isText = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  if (!isText || !(await copy(field)) || control.dataset.label) return;
  control.dataset.label = control.textContent ?? "";
  control.textContent = done ?? "";
  setTimeout(() => {
    control.textContent = control.dataset.label ?? "";
    delete control.dataset.label;
  }, DONE_MS);
});

/**
 * Says whether it worked. If it did not, the field is left showing and selected, to be copied by hand.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 */
async function copy(field) {
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    // The clipboard API exists only over HTTPS and on localhost, and a chat app's browser may refuse it.
    field.hidden = false;
    field.focus();
    field.select();
    return document.execCommand("copy");
  }
}

/**
 * @param {HTMLElement} link with the address to share in `data-url`
 * @param {string} text
 */
export function pointAtWhatsApp(link, text) {
  // Not wa.me, whose redirect garbles emoji.
  link.setAttribute("href", `https://api.whatsapp.com/send?text=${encodeURIComponent(`${text} ${link.dataset.url}`)}`);
}

/**
 * Points a link at WhatsApp. Where the device has a share sheet, that opens instead.
 * @param {HTMLElement} link with the address to share in `data-url`
 * @param {string} text
 */
export function offerToShare(link, text) {
  pointAtWhatsApp(link, text);
  link.dataset.shares = text;
}
