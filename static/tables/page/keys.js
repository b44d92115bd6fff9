// The keyboard. While the player is typing, every key but Escape is theirs.

import { local } from "../../web/storage.js";

const ARROWS = /** @type {Record<string, number>} */ ({ ArrowLeft: -1, ArrowRight: 1 });

/**
 * @param {Lifetime} lifetime
 * @param {object} actions
 * @param {(event: Event) => boolean} actions.slap
 * @param {(step: number) => void} actions.move
 * @param {() => void} actions.back
 * @param {Record<string, () => void>} actions.letters
 */
export function listenToKeys(lifetime, { slap, move, back, letters }) {
  // Speech input sets off single-letter keys by accident, so they can be switched off.
  const useLetters = /** @type {HTMLInputElement} */ (document.getElementById("letter-keys"));
  useLetters.checked = local.get("letter-keys", true);
  lifetime.on(useLetters, "change", () => local.set("letter-keys", useLetters.checked));
  let spaceTaken = false;

  lifetime.on(window, "keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.key === "Escape") {
      if (target.id === "chat-text") target.blur();
      return back();
    }
    // Nobody begins a message with a space, so in an empty box it still slaps.
    const typing = target.id === "chat-text" && (event.key !== " " || /** @type {HTMLInputElement} */ (target).value);
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === " ") {
      // A slap that comes too late must not play the card that happens to have the focus.
      spaceTaken =
        (event.repeat ? spaceTaken : slap(event)) || target.matches("#hand *, #deck, #draw, #pass, #challenge");
      if (spaceTaken) event.preventDefault();
    } else if (event.key in ARROWS) {
      event.preventDefault();
      move(ARROWS[event.key]);
    } else if (useLetters.checked && !event.repeat) {
      letters[event.key.toLowerCase()]?.();
    }
  });
  lifetime.on(window, "keyup", (event) => {
    if (event.key === " " && spaceTaken) event.preventDefault();
    spaceTaken = false;
  });
}
