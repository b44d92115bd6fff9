// Who plays with whom, as the view tells it.

/**
 * The seats of the partners of whoever looks.
 * @param {View} view
 */
export function partnersOf({ players, seat }) {
  const team = players[seat ?? -1]?.team ?? null;
  return team === null ? [] : [...players.keys()].filter((other) => other !== seat && players[other].team === team);
}

/** @param {number} team */
export function letterOf(team) {
  return "ABCDE"[team];
}

/**
 * Those who have won for themselves, which someone who was away has not.
 * @param {View} view
 */
export function winnersOf({ winners, players }) {
  return winners.filter((seat) => !players[seat].away);
}
