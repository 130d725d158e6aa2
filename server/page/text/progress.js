// How a game compares with others, and the daily board, in words.

/** @import { DailyTop, Placing, Repeat } from "../protocol" */
import { ordinal } from "./results.js";
import { clock, count, isolated, seconds } from "./words.js";

export const DAILY_RULES =
  "Everyone gets the same board today, and one attempt at it. Start on the marked cell, which starts the clock. From there, no guess is needed.";

export const WHERE_RECORDS_LIVE =
  "Played before? A record belongs to one browser and one address of the server. A code from Your other devices, in the settings, brings it here.";

/**
 * Whether a win is a personal best, and its rank.
 * @param {Placing} placing
 * @param {number} timeMs
 * @param {boolean} isDaily
 */
export function describePlacing({ personal_best, own_rank, other_best_ms, rank }, timeMs, isDaily) {
  const margin = other_best_ms != null && other_best_ms > timeMs ? `, by ${seconds(other_best_ms - timeMs)}` : "";
  const own = personal_best ? `Personal best${margin}!` : own_rank && `Your ${ordinal(own_rank)} best.`;
  const overall = rank && `${ordinal(rank)} on ${isDaily ? "the day's" : "the"} leaderboard.`;
  return [own, overall].filter(Boolean).join(" ");
}

/**
 * How a game on a repeated board did against the time to beat. It is empty if there was no such time.
 * @param {Repeat} repeat
 * @param {number | undefined} timeMs Absent if the board wasn't cleared.
 */
export function describeTimeToBeat({ time_ms, name }, timeMs) {
  if (time_ms == null) return "";
  const target = `${name ? `${isolated(name)}'s` : "the"} time of ${seconds(time_ms)}`;
  if (timeMs === undefined) return `You didn't beat ${target}.`;
  if (timeMs === time_ms) return `You tied with ${target}.`;
  return `You ${timeMs < time_ms ? "beat" : "missed"} ${target} by ${seconds(Math.abs(time_ms - timeMs))}.`;
}

/** @param {string} day */
export const describeDay = (day) => new Date(day).toLocaleDateString(undefined, { dateStyle: "full", timeZone: "UTC" });

/** Such as "7:05:09". @param {number} ms */
export const hoursClock = (ms) => `${Math.floor(ms / 3_600_000)}:${clock(ms % 3_600_000).padStart(5, "0")}`;

/** @param {DailyTop} top */
export const describeStreak = ({ streak, best_streak }) =>
  `Your streak: ${count(streak, "day")} (best: ${best_streak}).`;

/** How the player's attempt stands, in a few words. @param {DailyTop} top */
export function describeAttempt({ own, seconds_left }) {
  if (own?.status === "won") return `Cleared in ${seconds(own.time_ms ?? 0, 1)}`;
  if (own?.status === "lost") return "Lost";
  if (own) return "Unfinished";
  return seconds_left > 0 ? "Not played yet" : "Not played";
}
