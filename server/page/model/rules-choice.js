// What a host has filled in to choose how a room plays, and the fields that it sends for that.

/** @import { MatchRules, Mode, Restart } from "../protocol" */
/** @import { Room } from "./room.js" */
import { wholeNumber } from "./board-choice.js";

/**
 * @typedef {object} RulesChoice
 * @property {Mode} mode
 * @property {string} lives As it was typed.
 * @property {string} teams "0" for none.
 * @property {string} rounds "0" for no tournament, and empty to go on with the one under way.
 */

const MOST_LIVES = 999;
export const MOST_TEAMS = 8;
export const MOST_ROUNDS = 20;

/** @param {Room} room */
export const isMidTournament = ({ table }) => Boolean(table && table.played.length > 0 && !table.finished);

/**
 * @param {Room} room
 * @returns {RulesChoice}
 */
export function rulesChoiceOf(room) {
  const rounds = isMidTournament(room) ? "" : `${room.table?.rounds ?? 0}`;
  return { mode: room.mode, lives: `${room.lives}`, teams: `${room.teams ?? 0}`, rounds };
}

/**
 * The rules as far as they apply to the chosen mode, even while a field is wrong.
 * @param {RulesChoice} choice
 * @returns {MatchRules}
 */
export const rulesOf = ({ mode, lives, teams, rounds }) => ({
  mode,
  lives: Number(lives),
  teams: (mode === "race" && Number(teams)) || undefined,
  rounds: (mode !== "coop" && Number(rounds)) || undefined,
});

/** The fields of `create`. @param {RulesChoice} choice */
export const checkedRules = (choice) => ({
  ...rulesOf(choice),
  lives: choice.mode === "duel" ? undefined : wholeNumber(choice.lives, "Lives", MOST_LIVES),
});

/**
 * The fields of `restart`. A tournament goes on only if they name neither a mode nor rounds.
 * @param {RulesChoice} choice
 * @param {Room} room
 * @returns {Restart}
 */
export function changedRules(choice, room) {
  const { mode, lives, teams = 0, rounds = 0 } = checkedRules(choice);
  const goesOn = choice.rounds === "" && mode === room.mode;
  return {
    mode: mode === room.mode ? undefined : mode,
    lives: lives === room.lives ? undefined : lives,
    teams: (teams ?? 0) === (room.teams ?? 0) ? undefined : teams,
    rounds: goesOn || !(rounds || room.table) ? undefined : rounds,
  };
}
