// One tap hands the bulletin to the share sheet. Where that cannot be done, the form leads to a page that has it.

import { drawStandings } from "./picture.js";

const MAX_CAPTION = 1024; // a chat app makes the text a picture's caption, and cuts a longer one

let isWriting = false;

addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (form.id !== "bulletin" || !navigator.share) return;
  event.preventDefault();
  if (isWriting) return;
  isWriting = true;
  try {
    await navigator.share(await write(form));
  } catch (error) {
    // It rejects too when the answer took so long that the tap no longer counts.
    if (/** @type {Error} */ (error).name !== "AbortError") location.assign(form.action);
  } finally {
    isWriting = false;
  }
});

/** @param {HTMLFormElement} form */
async function write(form) {
  const headers = { Accept: "application/json" };
  const bulletin = await (await fetch(form.action, { method: "POST", body: new FormData(form), headers })).json();
  const { text } = bulletin;
  if (!bulletin.steps.length || text.length > MAX_CAPTION) return { text };
  const files = [await drawStandings(bulletin)];
  return navigator.canShare?.({ text, files }) ? { text, files } : { text };
}
