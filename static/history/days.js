// The site's English is one language, but a date is written differently in London and in Boston.

const [language] = document.documentElement.lang.split("-");
const locale = navigator.languages.find((each) => each.split("-")[0] === language) ?? document.documentElement.lang;

for (const time of document.querySelectorAll("time[data-day]")) {
  // The server has already found the day in the reader's time zone, and a bare date is read as UTC.
  const day = new Date(time.getAttribute("datetime") ?? "");
  const year = day.getUTCFullYear() === new Date().getFullYear() ? undefined : "numeric";
  time.textContent = day.toLocaleDateString(locale, { day: "numeric", month: "short", year, timeZone: "UTC" });
}
