// What happens in a room, in words.

/** @import { At, Gamble, Hint, Listed, BoardResult, Rates, ServerEvent } from "./protocol" */
/** @import { Room } from "./room.js" */

/** @type {Record<string, string>} */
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
export const place = ([row, col]) => `row\u00a0${row}, column\u00a0${col}`;

/** Keeps a right-to-left name from reordering the sentence around it. @param {string} name */
export const isolated = (name) => `\u2068${name}\u2069`;

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} message A server's message, which is a clause. */
export const sentence = (message) => `${capitalised(message)}.`;

/** @param {NonNullable<BoardResult["hits"]>[number]} hit */
export function describeHit({ name, at, chord }) {
  const how = chord ? `, chording ${place(chord)} beside a wrong flag` : "";
  return `${isolated(name)} hit the mine at ${place(at)}${how}.`;
}

/**
 * @param {number} number
 * @param {string} noun
 */
export const count = (number, noun) => `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;

/** @param {{ time_ms: number, bbbv: number, rates?: Rates, assisted?: boolean }} result */
export function figures({ time_ms, bbbv, rates, assisted }) {
  // Without a count of clicks, the figure is only the throughput.
  const measure = rates?.clicks ? "efficiency" : "throughput";
  const speed = rates
    ? `, ${rates.bbbv_per_s.toFixed(2)} 3BV/s, ${measure} ${Math.round(100 * rates.efficiency)}%`
    : "";
  return `${(time_ms / 1000).toFixed(3)} s, 3BV ${bbbv.toLocaleString()}${speed}${assisted ? ", assisted" : ""}`;
}

/** @param {number} ms */
export const clock = (ms) => `${Math.floor(ms / 60_000)}:${String(Math.floor(ms / 1000) % 60).padStart(2, "0")}`;

/** @param {Listed} game */
export const describeGame = ({ mode, rows, cols, mines }) =>
  `${{ coop: "Co-op", race: "Race", duel: "Duel" }[mode]}, ${rows} × ${cols}, ${count(mines, "mine")}`;

/** It never rounds to a certainty. @param {number} chance */
const percent = (chance) => `${Math.min(99.9, Math.max(0.1, 100 * chance)).toFixed(1)}%`;

/** @param {Hint} hint */
export function describeHint({ at, risk, numbers = [], mines = [], needs_total }) {
  if (risk > 0) return `No cell is certain. The best guess is ${place(at)}, with ${percent(risk)} for a mine.`;
  if (numbers.length === 0)
    return needs_total
      ? `Safe: ${place(at)}. All the mines that are left are needed elsewhere.`
      : `Start at ${place(at)}: the first reveal is safe.`;
  const total = needs_total ? ", and the count of mines left" : "";
  const found = mines.length > 0 ? ` That settles the ${mines.length > 1 ? "mines" : "mine"} marked ✱ too.` : "";
  return `Safe: ${place(at)}. Look at the ${numbers.length > 1 ? `${numbers.length} outlined numbers` : "outlined number"}${total}.${found}`;
}

/** @param {Gamble} gamble */
export const isForced = ({ risk, safe }) => !safe && risk < 1;

/** @param {Gamble} gamble */
export function describeGamble(gamble) {
  const deed = gamble.risk === 1 ? "that was a certain mine" : `that move risked ${percent(gamble.risk)}`;
  if (isForced(gamble)) return `A forced guess: no cell was safe, and ${deed}.`;
  return gamble.safe
    ? `Avoidable: ${deed}, and ${place(gamble.safe)} was safe.`
    : `Avoidable: a guess was needed, but ${deed}.`;
}

/**
 * A note for the log on what `event` does to `room`, which hasn't taken it in yet.
 * @param {ServerEvent} event
 * @param {Room} room
 */
export function news(event, room) {
  /** @param {number} player */
  const name = (player) => isolated(room.nameOf(player));
  switch (event.type) {
    case "diff":
      return event.lives_left === undefined ? "" : `${name(event.by)} hit a mine.`;
    case "game":
      return event.game.number === room.game.number ? "" : `${name(event.by)} started a new game.`;
    case "assisted":
      return `${name(event.player)} took a hint${room.mode === "race" ? "" : ", so this game is assisted"}.`;
    case "settings":
      return `Hints are ${event.hints ? "on" : "off"}, and the room is ${event.public ? "public" : "unlisted"}.`;
    case "lock":
      return event.locked ? "The room is locked." : "The room is open to newcomers.";
    case "left":
      return `${name(event.player)} left.`;
    case "host":
      return event.player === null ? "" : `${name(event.player)} is the host now.`;
    case "member": {
      const known = room.members.get(event.player);
      if (!known) return `${isolated(event.name)} ${event.watch ? "is watching" : "joined"}.`;
      return known.name === event.name ? "" : `${name(event.player)} is now ${isolated(event.name)}.`;
    }
    default:
      return "";
  }
}

/** What was typed or pasted, without the invisible characters that the server refuses. @param {HTMLInputElement} input */
export const typed = (input) => input.value.replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]+/gu, " ").trim();
