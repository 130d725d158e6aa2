// A side is who a board belongs to: one player, or a team. The server lists players, and gives teammates the
// same figures.

/**
 * Groups players into sides, in the order in which each side first appears.
 * @template {{ player: number, team?: number | null }} T
 * @param {T[]} entries
 * @returns {T[][]}
 */
export function sidesOf(entries) {
  /** @type {Map<string, T[]>} */
  const sides = new Map();
  for (const entry of entries) {
    const key = entry.team ? `team ${entry.team}` : `player ${entry.player}`;
    sides.set(key, [...(sides.get(key) ?? []), entry]);
  }
  return [...sides.values()];
}

/**
 * @param {{ player: number }[]} side
 * @param {number | undefined} wanted
 */
export const hasPlayer = (side, wanted) => side.some(({ player }) => player === wanted);
