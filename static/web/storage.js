// What the browser remembers. Storage may be switched off or full, and the game must go on without it.

/** @param {"localStorage" | "sessionStorage"} kind */
function jsonStorage(kind) {
  return {
    /**
     * @template T
     * @param {string} key
     * @param {T} fallback
     * @returns {T}
     */
    get(key, fallback) {
      try {
        return JSON.parse(window[kind].getItem(key) ?? "null") ?? fallback;
      } catch {
        return fallback;
      }
    },
    /**
     * @param {string} key
     * @param {unknown} value
     */
    set(key, value) {
      try {
        window[kind].setItem(key, JSON.stringify(value));
      } catch {}
    },
  };
}

export const local = jsonStorage("localStorage");
export const session = jsonStorage("sessionStorage");

/**
 * A key for one player at one table, since someone else may log in on the same tab.
 * @param {View} view
 * @param {string} what
 */
export function seatKey(view, what) {
  return `${what}.${view.id}.${view.players[view.seat ?? -1]?.name}`;
}

/**
 * Drops all that this tab remembers of that player at that table.
 * @param {View} view
 */
export function forgetSeat(view) {
  try {
    for (const key of Object.keys(sessionStorage)) if (key.endsWith(seatKey(view, ""))) sessionStorage.removeItem(key);
  } catch {}
}
