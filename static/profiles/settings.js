import { startPushSwitch } from "../notifications/push.js";
import { byId } from "../web/dom.js";

/**
 * What the reader's locale calls a time zone, or nothing for one that the browser does not know.
 * @param {string} timeZone
 */
function nameOf(timeZone) {
  try {
    const format = new Intl.DateTimeFormat(document.documentElement.lang, { timeZone, timeZoneName: "longGeneric" });
    return format.formatToParts().find(({ type }) => type === "timeZoneName")?.value;
  } catch {
    return undefined;
  }
}

/** By city, which is what a player would type to find theirs. */
function nameTheZones() {
  const select = /** @type {HTMLSelectElement} */ (byId("id_time_zone"));
  const chosen = select.value;
  const zones = [...select.options].filter(({ value }) => value);
  for (const zone of zones) {
    const name = nameOf(zone.value);
    if (name) zone.text = `${zone.text.split("/").at(-1)} · ${name}`;
  }
  const { compare } = new Intl.Collator(document.documentElement.lang);
  select.append(...zones.sort((one, other) => compare(one.text, other.text)));
  select.value = chosen;
}

// There are some six hundred, so an old phone is spared them until they are asked for.
byId("place").addEventListener("toggle", nameTheZones, { once: true });
await startPushSwitch();
