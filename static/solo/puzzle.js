// Sends a puzzle's move without leaving the page, and shows the rivals' answers one at a time. The server draws each.

import { byId, setText } from "../web/dom.js";

const A_MOVE_SHOWS_MS = 1100;

let isBusy = false;

addEventListener("submit", async (event) => {
  const { target: form, submitter: button } = event;
  if (!(form instanceof HTMLFormElement && button instanceof HTMLButtonElement && form.closest("#puzzle"))) return;
  event.preventDefault();
  if (isBusy) return;
  isBusy = true;
  const answer = await send(form, button);
  byId("no-answer").hidden = Boolean(answer);
  if (answer) await show(answer);
  isBusy = false;
});

/**
 * @param {HTMLFormElement} form
 * @param {HTMLButtonElement} button
 */
async function send(form, button) {
  const body = new FormData(form);
  body.set(button.name, button.value);
  try {
    const response = await fetch(form.action, { method: "POST", body });
    if (response.status === 403) location.assign(form.action); // its token is stale, as after a login in another tab
    return new DOMParser().parseFromString(await response.text(), "text/html").getElementById("puzzle");
  } catch {
    return null;
  }
}

/** @param {HTMLElement} puzzle */
async function show(puzzle) {
  const boards = [...puzzle.querySelectorAll(".still")];
  puzzle.classList.add("unfolding");
  byId("puzzle").replaceWith(puzzle);
  for (const board of boards) {
    for (const other of boards) other.toggleAttribute("hidden", other !== board);
    setText(byId("puzzle-news"), board.querySelector(".words")?.textContent ?? "");
    if (board !== boards.at(-1)) await new Promise((resolve) => setTimeout(resolve, A_MOVE_SHOWS_MS));
  }
  puzzle.classList.remove("unfolding");
  puzzle.focus({ preventScroll: true });
  const outcome = puzzle.querySelector(".outcome .prompt");
  if (outcome) byId("puzzle-news").append(` ${outcome.textContent}`);
  const next = puzzle.dataset.status === "solved" ? puzzle.querySelector(".solved") : outcome?.parentElement;
  next?.scrollIntoView({ block: "nearest" });
}
