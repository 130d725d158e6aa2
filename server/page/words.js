// What happens in a room, in words.

/** @import { At, Outcome, ServerEvent } from "./protocol" */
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

/** @param {string} message A server's message, which is a clause. */
export const sentence = (message) => `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;

/** @param {NonNullable<Outcome["hits"]>[number]} hit */
export function describeHit({ name, at, chord }) {
  const how = chord ? `, chording ${place(chord)} beside a wrong flag` : "";
  return `${isolated(name)} hit the mine at ${place(at)}${how}.`;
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
      return `${name(event.by)} started a new game.`;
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
