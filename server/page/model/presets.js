// The standard boards, for naming and drawing them. The server deals them by name.

/** @import { BoardSpec, Preset } from "../protocol" */
/** @typedef {{ rows: number, cols: number, mines: number }} Shape */

/** @type {Record<Preset, Shape>} */
export const PRESETS = {
  beginner: { rows: 9, cols: 9, mines: 10 },
  intermediate: { rows: 16, cols: 16, mines: 40 },
  expert: { rows: 16, cols: 30, mines: 99 },
};

export const PRESET_NAMES = /** @type {Preset[]} */ (Object.keys(PRESETS));

/** An odd number of mines, so that no duel is tied. */
export const DUEL_BOARD = { rows: 16, cols: 16, mines: 51 };

/** @param {Shape} shape */
export const presetOf = ({ rows, cols, mines }) =>
  PRESET_NAMES.find((name) => String(Object.values(PRESETS[name])) === String([rows, cols, mines]));

/**
 * @param {BoardSpec} board
 * @returns {Shape}
 */
export function shapeOf({ preset, layout, rows, cols, mines }) {
  if (preset) return PRESETS[preset];
  if (!layout) return { rows: rows ?? 0, cols: cols ?? 0, mines: mines ?? 0 };
  return { rows: layout.length, cols: layout[0]?.length ?? 0, mines: layout.join("").split("*").length - 1 };
}
