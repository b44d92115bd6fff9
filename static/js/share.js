// A share link points at WhatsApp. Where the device has a share sheet, that opens instead.

/**
 * @param {HTMLElement} link with the address to share in `data-url`
 * @param {string} text
 */
export function offerToShare(link, text) {
  const url = link.dataset.url;
  link.setAttribute("href", `https://wa.me/?text=${encodeURIComponent(`${text} ${url}`)}`);
  link.onclick = (event) => {
    if (!navigator.share) return;
    event.preventDefault();
    navigator.share({ text, url }).catch(() => {}); // it rejects when the player closes the sheet
  };
}
