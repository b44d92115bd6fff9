// A card that can go down in several ways asks which.

addEventListener("click", (event) => {
  const tapped = /** @type {Element} */ (event.target).closest(".my-cards [aria-controls]");
  if (!tapped) return;
  for (const card of document.querySelectorAll(".my-cards [aria-controls]")) {
    const opens = card === tapped && card.getAttribute("aria-expanded") === "false";
    const ways = document.getElementById(card.getAttribute("aria-controls") ?? "");
    card.setAttribute("aria-expanded", String(opens));
    ways?.toggleAttribute("hidden", !opens);
    if (opens) ways?.scrollIntoView({ block: "nearest" });
  }
});
