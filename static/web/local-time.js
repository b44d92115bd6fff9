// The site's English is one language, but a date is written differently in London and in Boston.

const [language] = document.documentElement.lang.split("-");
const locale = navigator.languages.find((each) => each.split("-")[0] === language) ?? document.documentElement.lang;

/**
 * Rewrites days, and the times of a visitor, whose time zone the server does not know yet.
 * @param {ParentNode} part
 */
export function localize(part) {
  for (const time of part.querySelectorAll("time[data-day]")) {
    // The server has already found the day in the reader's time zone, and a bare date is read as UTC.
    const day = new Date(time.getAttribute("datetime") ?? "");
    const year = day.getUTCFullYear() === new Date().getFullYear() ? undefined : "numeric";
    time.textContent = day.toLocaleDateString(locale, { day: "numeric", month: "short", year, timeZone: "UTC" });
  }
  for (const time of part.querySelectorAll("time[data-local]")) {
    time.textContent = new Date(time.getAttribute("datetime") ?? "").toLocaleString(locale, {
      weekday: "long",
      day: "numeric",
      month: "long",
      hour: "numeric",
      minute: "2-digit",
      timeZoneName: "short",
    });
  }
}

for (const field of document.querySelectorAll("input[data-time-zone]")) {
  field.setAttribute("value", Intl.DateTimeFormat().resolvedOptions().timeZone ?? "");
}
localize(document);
