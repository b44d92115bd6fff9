// What every form needs, the admin's too.

/** The server takes two like forms with one page's id for one intent. A page that is come back to means a new one. */
addEventListener("pageshow", (event) => {
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (!event.persisted && arrival?.type !== "back_forward") return;
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  for (const field of document.getElementsByName("page_id")) field.setAttribute("value", id);
});

// A browser cannot show its complaint about a field that is folded away.
addEventListener(
  "invalid",
  (event) => /** @type {Element} */ (event.target).closest("details")?.setAttribute("open", ""),
  true,
);

// So that a reload asks for the page, and does not send its form again.
if (document.querySelector("[data-shown-once]")) history.replaceState(null, "", location.href);
