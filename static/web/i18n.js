// Named as in Django, so that `makemessages` finds the strings.

/** @typedef {Record<string, any>} Values */

/**
 * @param {string} text
 * @param {Values} values
 */
export function gettext(text, values = {}) {
  return fill(django.gettext(text), values);
}

/**
 * @param {string} one
 * @param {string} many
 * @param {number} count
 * @param {Values} values
 */
export function ngettext(one, many, count, values = {}) {
  // Portuguese catalogs count zero as singular, which nobody says of cards.
  return fill(django.ngettext(one, many, count || 2), { count, ...values });
}

/** @param {number} count */
export function countCards(count) {
  return ngettext("%(count)s card", "%(count)s cards", count);
}

/**
 * @param {string} text
 * @param {Values} values
 */
function fill(text, values) {
  return text.replace(/%\((\w+)\)s/g, (_, name) => String(values[name]));
}

/** @param {{ name: string }[]} players */
export function namesOf(players) {
  return new Intl.ListFormat(document.documentElement.lang).format(players.map(({ name }) => name));
}

const milliseconds = new Intl.NumberFormat(document.documentElement.lang, { minimumFractionDigits: 3 });

const trimmed = new Intl.NumberFormat(document.documentElement.lang);

/** @param {number} ms that stands alone, where "10,000 s" would be read as ten thousand */
export function inPlainSeconds(ms) {
  return `${trimmed.format(ms / 1000)} s`;
}

/** @param {number} ms a slap's */
export function inSeconds(ms) {
  return `${milliseconds.format(ms / 1000)} s`;
}
