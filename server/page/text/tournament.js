// A tournament's table, in words.

/** @import { RoundResult, Table } from "../protocol" */
/** @import { Room } from "../model/room.js" */
import { ordinal } from "./results.js";
import { count, distinctName, isolated, seconds } from "./words.js";

/** How points are earned, and how ties are broken. @param {Table} table */
export const describeScoring = ({ mode }) =>
  mode === "duel"
    ? "A win or a bye earns 2 points, and a tie 1. Players with similar points are paired. Ties in the table go to the higher sum of opponents' points, and then to more mines found."
    : "Last place in a round earns 1 point, and each place above it 1 more. A forfeit earns none. Ties in the table go to more boards cleared, and then to less time on them.";

/** @param {Table} table */
export function describeStage({ played, rounds, finished }) {
  if (finished) return `Final table, after ${count(played.length, "round")}`;
  if (played.length === 0) return `${count(rounds, "round")} to play`;
  return played.at(-1)?.over
    ? `After round ${played.length} of ${rounds}`
    : `Round ${played.length} of ${rounds} is being played`;
}

/**
 * @param {Table} table
 * @param {number | null | undefined} wanted
 */
export function nameIn({ rows }, wanted) {
  const row = rows.find(({ player }) => player === wanted);
  return isolated(row ? distinctName(row, rows) : "Someone");
}

/**
 * What lies behind a player's points in one round, in a few words.
 * @param {RoundResult} result
 * @param {Table} table
 */
export function describeRoundResult({ bye, forfeit, outcome, opponent, place, time_ms }, table) {
  if (bye) return "bye";
  if (opponent != null) return `${forfeit ? "forfeit " : ""}v ${nameIn(table, opponent)}`;
  if (forfeit) return "forfeit";
  if (!outcome) return "racing";
  return [place && ordinal(place), time_ms != null && seconds(time_ms, 1)].filter(Boolean).join(", ");
}

/** Where this member stands, and whom they play in the round in hand. @param {Room} room */
export function describeOwnStanding({ table, ownRow, round, isWatching }) {
  if (!table || isWatching || table.played.length === 0) return "";
  if (!ownRow) return table.finished ? "" : "You enter the table with the next round.";
  const result = ownRow.results[round - 1];
  const place = `You ${table.finished ? "came" : "are"} ${ordinal(ownRow.place)} of ${table.rows.length}, with ${count(ownRow.points, "point")}.`;
  if (table.finished) return place;
  if (result?.bye) return `${place} You have a bye in round ${round}.`;
  return result?.opponent != null && !result.outcome ? `${place} You play ${nameIn(table, result.opponent)}.` : place;
}

/** What the round that has just ended earned this member. @param {Room} room */
export function describeOwnRound({ ownRow, round, isOver, isRoundRunning }) {
  const result = ownRow?.results[round - 1];
  if (!isOver || isRoundRunning || !result?.outcome) return "";
  if (result.forfeit) return `You forfeited round ${round}, which earns no points.`;
  const place = result.place ? `placed ${ordinal(result.place)} and ` : "";
  return `In round ${round}, you ${place}earned ${count(result.points, "point")}.`;
}
