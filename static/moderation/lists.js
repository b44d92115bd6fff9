// On a phone a list's rows are cards with no headings above them, so each cell carries its own.

const headings = [...document.querySelectorAll("#result_list thead th")].map((heading) =>
  heading.querySelector(".text")?.textContent?.trim(),
);

for (const cell of document.querySelectorAll("#result_list tbody td")) {
  const label = headings[/** @type {HTMLTableCellElement} */ (cell).cellIndex];
  if (label) cell.setAttribute("data-label", label);
  cell.classList.toggle("blank", !cell.children.length && cell.textContent?.trim() === "-");
}
