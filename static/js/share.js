// Buttons that copy a field, and links to a chat app that open the device's share sheet where it has one.

addEventListener("click", async (event) => {
  const control = /** @type {Element} */ (event.target).closest("[data-copies], [data-shares]");
  if (!(control instanceof HTMLElement)) return;
  const { copies, shares, done } = control.dataset;
  if (shares && navigator.share) {
    event.preventDefault();
    navigator.share({ text: shares }).catch(() => {}); // it rejects when the player closes the sheet
  }
  const field = copies && document.getElementById(copies);
  if (!(field instanceof HTMLInputElement)) return;
  field.select();
  // The clipboard API exists only over HTTPS and on localhost, and a chat app's browser may refuse it.
  await (navigator.clipboard?.writeText(field.value) ?? Promise.reject()).catch(() => document.execCommand("copy"));
  control.textContent = done ?? "";
});
