// What a player has filled in to choose a board, and the board that it asks the server for.

/** @import { BoardSpec, Preset, Start } from "../protocol" */
/** @import { Shape } from "./presets.js" */
import { Failure } from "../net/failure.js";
import { presetOf } from "./presets.js";

/**
 * @typedef {object} BoardChoice
 * @property {Preset | "custom" | "file"} kind
 * @property {string} rows A custom board's fields, as they were typed.
 * @property {string} cols
 * @property {string} mines
 * @property {Start | ""} start Empty for the mode's own rule.
 * @property {{ name: string, board: BoardSpec }} [file] It stays until it is removed, even if another board is chosen.
 */

export const LONGEST_SIDE = 1000;

/**
 * @param {Shape & { start?: Start | null }} board
 * @returns {BoardChoice}
 */
export function choiceOf(board) {
  const preset = presetOf(board);
  const { rows, cols, mines } = preset ? { rows: 30, cols: 50, mines: 300 } : board;
  return { kind: preset ?? "custom", rows: `${rows}`, cols: `${cols}`, mines: `${mines}`, start: board.start ?? "" };
}

/**
 * Reads a field that holds a whole number.
 * @param {string} text
 * @param {string} label
 * @param {number} most
 */
export function wholeNumber(text, label, most) {
  const number = Number(text);
  if (Number.isInteger(number) && number >= 1 && number <= most) return number;
  throw new Failure(`${label} must be a whole number from 1 to ${most.toLocaleString()}.`);
}

/**
 * Only the fields that apply to the chosen kind are read, so a hidden field can't block a game.
 * @param {BoardChoice} choice
 * @returns {BoardSpec}
 */
export function boardOf(choice) {
  const start = choice.start || undefined;
  if (choice.kind === "file") return choice.file?.board ?? {};
  if (choice.kind !== "custom") return { preset: choice.kind, start };
  const rows = wholeNumber(choice.rows, "Rows", LONGEST_SIDE);
  const cols = wholeNumber(choice.cols, "Columns", LONGEST_SIDE);
  if (rows * cols === 1) throw new Failure("A board needs at least two cells.");
  return { rows, cols, mines: wholeNumber(choice.mines, "Mines", rows * cols - 1), start };
}
