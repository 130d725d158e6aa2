// Small pieces of wording that many screens share.

/** @import { At, MatchRules, Mode } from "../protocol" */
/** @import { Shape } from "../model/presets.js" */
import { presetOf } from "../model/presets.js";
import { hasPlayer } from "../model/sides.js";

/** @type {Record<Mode, { name: string, summary: string }>} */
export const MODES = {
  coop: { name: "Co-op", summary: "Clear one board, alone or with friends" },
  race: { name: "Race", summary: "Be the first to clear the same board" },
  duel: { name: "Duel", summary: "Take turns, and find the most mines" },
};

export const MODE_NAMES = /** @type {Mode[]} */ (Object.keys(MODES));

/** How a screen reader names each cell that isn't a number. @type {Record<string, string>} */
export const CELL_NAMES = {
  "#": "closed",
  F: "flag",
  "?": "question mark",
  X: "mine that was hit",
  "*": "mine",
  "!": "wrong flag",
  0: "empty",
};

/** @param {At} at */
export const describeCell = ([row, col]) => `row\u00a0${row}, column\u00a0${col}`;

/** Keeps a right-to-left name from reordering the sentence around it. @param {string} name */
export const isolated = (name) => `\u2068${name}\u2069`;

/** @param {{ name: string }[]} people */
export const namesOf = (people) => people.map(({ name }) => isolated(name)).join(", ");

/**
 * A player's name, with their number if someone else has the same name.
 * @param {{ player: number, name: string }} person
 * @param {{ player: number, name: string }[]} everyone
 */
export const distinctName = ({ player, name }, everyone) =>
  everyone.some((other) => other.name === name && other.player !== player) ? `${name} #${player}` : name;

/** @param {number} team */
export const teamName = (team) => `Team ${team}`;

/**
 * What to call a side at the start of a sentence.
 * @param {{ player: number, name: string, team?: number | null }[]} side
 * @param {number} [you] The reader, if they are in the room.
 */
export function sideName(side, you) {
  const [{ name, team }] = side;
  if (hasPlayer(side, you)) return team ? "Your team" : "You";
  return team ? teamName(team) : isolated(name);
}

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} message A server's message, which is a clause. */
export const sentence = (message) => `${capitalised(message)}.`;

/** Text without the invisible characters that the server refuses. @param {string} text */
export const printable = (text) => text.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]+/gu, " ").trim();

/**
 * @param {number} number
 * @param {string} noun
 */
export const count = (number, noun) => `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} ms */
export const clock = (ms) => `${Math.floor(ms / 60_000)}:${String(Math.floor(ms / 1000) % 60).padStart(2, "0")}`;

/** @param {number} ms */
export const seconds = (ms, digits = 3) => `${(ms / 1000).toFixed(digits)}\u00a0s`;

/** @param {number} part From 0 to 1. */
export const percentage = (part) => `${Math.round(100 * part)}%`;

/** How much of a board is open. Only a cleared board reaches 100%. @param {number} part From 0 to 1. */
export const progress = (part) => `${Math.floor(100 * part + 1e-9)}%`;

/** @param {{ finished: number }} game */
export const dateOf = ({ finished }) =>
  new Date(finished * 1000).toLocaleDateString(undefined, { dateStyle: "medium" });

/** @param {Shape} shape */
export const describeShape = ({ rows, cols, mines }) => `${rows} × ${cols}, ${count(mines, "mine")}`;

/** A preset's name, or else the board's size. @param {Shape} shape */
export const describeBoard = (shape) => capitalised(presetOf(shape) ?? describeShape(shape));

/** @param {Shape & { mode: Mode }} game */
export const describeGame = (game) => `${MODES[game.mode].name} · ${describeBoard(game)}`;

/**
 * Such as "Race · 2 teams · 5 rounds".
 * @param {MatchRules} rules
 * @param {string[]} board Words for the board, which follow the mode.
 */
export const describeRules = ({ mode, lives, teams, rounds }, board = []) =>
  [
    MODES[mode].name,
    ...board,
    mode !== "duel" && lives > 1 && `${lives} lives`,
    teams && `${teams} teams`,
    rounds && count(rounds, "round"),
  ]
    .filter(Boolean)
    .join(" · ");
