"""What must hold of the table's layout in every state."""

# The slap is left out, since it alone may go over everything.
FAULTS = """() => {
  const shown = (selector) =>
    [...document.querySelectorAll(selector)].filter(
      (node) => node.getBoundingClientRect().height > 0 && getComputedStyle(node).visibility === "visible",
    );
  const name = (node) => node.id || `${node.getAttribute("class")} ${node.closest("[data-seat]")?.dataset.seat ?? ""}`;
  const overlap = (one, other) => {
    const [a, b] = [one, other].map((node) => node.getBoundingClientRect());
    const [across, down] = [["left", "right"], ["top", "bottom"]].map(
      ([from, to]) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]),
    );
    return across > 1 && down > 1 && !one.contains(other) && !other.contains(one);
  };
  const faults = [];

  const prompts = shown("#prompts .prompt");
  if (prompts.length > 1) faults.push(`several prompts: ${prompts.map(name)}`);
  const parts = [
    ...prompts,
    ...shown("#draw, #pass, #challenge, #ticker, .caption #toast, #prompt, #standstill, #clock, #offline, #result"),
    ...shown(".sheet, #deck, #discard, #state > *, .seat .face, .seat .name, #hand, #partner-hands, #uno, .tool"),
  ];
  for (const [at, one] of parts.entries()) {
    for (const other of parts.slice(at + 1)) if (overlap(one, other)) faults.push(`${name(one)} on ${name(other)}`);
  }
  for (const bubble of shown(".bubble")) {
    const under = shown("#deck, #discard, #hand, .seat .face").filter((part) => !bubble.parentElement.contains(part));
    for (const part of under) if (overlap(bubble, part)) faults.push(`${name(bubble)} on ${name(part)}`);
  }

  const worded = "#prompts :is(.prompt:not(#reactions, .banner), p, button, a), #offline, #prompt, .turn";
  for (const box of shown(worded)) {
    const isCut = box.scrollHeight > box.clientHeight + 4 || box.scrollWidth > box.clientWidth + 4;
    if (isCut && !box.matches("#prompt:has(+ #standstill:not([hidden]))")) faults.push(`${name(box)} is cut off`);
  }
  const { scrollWidth, scrollHeight } = document.documentElement;
  if (scrollWidth > innerWidth || scrollHeight > innerHeight) faults.push("the page scrolls");

  // A yellow that is offered as a colour is no next step.
  const yellow = shown("a, button:not([data-color])").filter(
    (node) => getComputedStyle(node).backgroundColor === "rgb(255, 201, 51)",
  );
  if (yellow.length > 1) faults.push(`several yellow buttons: ${yellow.map(name)}`);
  return faults;
}"""

UNDER_A_THUMB = """() =>
  ["hand", "deck", "discard", "uno"].map((id) => JSON.stringify(document.getElementById(id).getBoundingClientRect()))"""


def check(table, state):
    faults = table.page.evaluate(FAULTS)
    assert faults == [], (state, faults)


def places(table):
    return table.page.evaluate(UNDER_A_THUMB)
