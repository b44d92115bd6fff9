// For a visitor, whose time zone the server does not know yet.

for (const field of document.querySelectorAll("input[data-time-zone]")) {
  field.setAttribute("value", Intl.DateTimeFormat().resolvedOptions().timeZone ?? "");
}

for (const time of document.querySelectorAll("time[data-local]")) {
  time.textContent = new Date(time.getAttribute("datetime") ?? "").toLocaleString(document.documentElement.lang, {
    weekday: "long",
    day: "numeric",
    month: "long",
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
    timeZoneName: "short",
  });
}
