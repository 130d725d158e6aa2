// How a match ended, in words.

/** @import { BoardResult, Ending, GameSummary, Hit, Mode, Outcome, Place, Recording, Unranked } from "../protocol" */
import { sidesOf } from "../model/sides.js";
import { count, describeCell, isolated, seconds, sideName } from "./words.js";

/** @typedef {{ ending?: Ending, places?: Place[] }} MatchResult */

/** How one racer's game ended. @type {Record<Ending, string>} */
export const RACER_ENDINGS = {
  cleared: "cleared the board",
  score: "cleared the board",
  mine: "hit a mine",
  time: "ran out of time",
  forfeit: "forfeited",
  abandoned: "didn't get to finish",
};

/** @type {Record<Unranked, string>} */
const REASONS = {
  mode: "only co-op games have leaderboards",
  repeat: "the board had been played before",
  late: "the day ended before the game did",
  layout: "the board came from a file",
  custom_board: "only the three standard boards have leaderboards",
  lives: "it had more than one life",
  not_won: "the board wasn't cleared",
  hint: "a hint was taken",
  paused: "the game was paused",
  bot: "a bot played",
  too_easy: "the board was too easy",
  not_stored: "this server doesn't store the game",
  no_identity: "the server couldn't tell the players apart",
  unknown: "",
};

const LISTED_PLACES = 8;
const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
/** @type {Record<string, string>} */
const SUFFIXES = { one: "st", two: "nd", few: "rd", other: "th" };

/** @param {number} place */
export const ordinal = (place) => `${place}${SUFFIXES[ORDINALS.select(place)]}`;

/**
 * Such as "2nd of 3".
 * @param {number} place
 * @param {MatchResult} result
 */
export const placeAmong = (place, { places = [] }) => `${ordinal(place)} of ${sidesOf(places).length}`;

/**
 * @param {MatchResult | null | undefined} result
 * @param {number | undefined} wanted
 */
export const placeOf = (result, wanted) => result?.places?.find(({ player }) => player === wanted);

/**
 * Who won a race or a duel, and how.
 * @param {MatchResult} result
 * @param {number} [you] The reader, if they are in the room.
 */
export function describeWinner({ ending, places = [] }, you) {
  const winner = sidesOf(places).find(([{ outcome }]) => outcome === "won");
  if (winner) return `${sideName(winner, you)} won${ending === "forfeit" ? " by forfeit" : ""}`;
  if (ending === "abandoned") return "Ended early, with no winner";
  return places.some(({ outcome }) => outcome === "tied") ? "It's a tie" : "Nobody cleared the board";
}

/**
 * The first sides' places, and how their own game ended.
 * @param {MatchResult} result
 * @param {Mode} mode
 */
export function describePlaces({ places = [] }, mode) {
  /** @param {Place[]} side */
  function describe(side) {
    const [{ place, outcome, ending, score, assisted }] = side;
    const forfeit = ending === "forfeit" && outcome === "lost" ? ", forfeited" : "";
    const detail = mode === "duel" ? count(score, "mine") + forfeit : RACER_ENDINGS[ending];
    return `${ordinal(place)} ${sideName(side)} (${detail}${assisted ? ", took a hint" : ""})`;
  }
  const sides = sidesOf(places);
  const unlisted = sides.length - LISTED_PLACES;
  return sides.slice(0, LISTED_PLACES).map(describe).join(", ") + (unlisted > 0 ? `, and ${unlisted} more` : "");
}

/** Whether a game counts for a leaderboard. A recording that release 0.1.0 saved doesn't say. @param {BoardResult | GameSummary} game */
export function describeRanking({ ranked, unranked }, isDaily = false) {
  if (!unranked) return ranked ? `This game counts for the ${isDaily ? "day's " : ""}leaderboard.` : "";
  return REASONS[unranked] ? `Not ranked: ${REASONS[unranked]}.` : "Not ranked.";
}

/** The places of a race or a duel, or whether a co-op game was ranked. @param {GameSummary} game */
export const describeDetails = (game) =>
  game.places ? describePlaces(game, game.mode) : describeRanking(game, Boolean(game.daily));

/**
 * What a match was for one player, such as "lost, 2nd of 3". First place is no win if nobody cleared the board.
 * @param {{ outcome?: Outcome | null, place?: number | null }} own
 * @param {MatchResult} result
 */
export function describeOutcome({ outcome, place }, result) {
  if (!place || outcome === "abandoned") return `${outcome}`;
  const hasWinner = result.places?.some((entry) => entry.outcome === "won");
  const how = outcome === "lost" && !hasWinner ? " with no winner" : result.ending === "forfeit" ? " by forfeit" : "";
  return `${outcome}${how}, ${placeAmong(place, result)}`;
}

/** How the recorded game ended: for the racer whose board it is, and for the match. @param {Recording} recording */
export function describeRecorded({ summary, result }) {
  if (summary.mode === "coop")
    return summary.ending === "abandoned" ? "ended early" : summary.status === "won" ? "cleared" : "lost";
  if (!summary.ending) {
    // Release 0.1.0 saved recordings with a winner's number, but no places.
    const winner = summary.players.find(({ player }) => player === result.winner);
    if (winner) return `${isolated(winner.name)} won`;
    return summary.mode === "duel" ? "a tie" : "lost";
  }
  const own = summary.mode === "race" && placeOf(summary, summary.players[0]?.player);
  return own ? `${sideName([own])} ${describeOutcome(own, summary)}` : describeWinner(summary);
}

/**
 * Why a duel ended as it did.
 * @param {MatchResult} result
 * @param {{ you: number, members: Map<number, unknown> }} room
 */
export function explainDuel({ ending, places = [] }, { you, members }) {
  if (places.length < 2) return "";
  const [first, second] = places.map((it) => ({ ...it, name: it.player === you ? "You" : isolated(it.name) }));
  const score = `${first.name} found ${count(first.score, "mine")}, and ${second.player === you ? "you" : second.name} found ${second.score}.`;
  if (ending === "abandoned") return `The host ended the duel before it was decided. ${score}`;
  if (ending !== "forfeit") return score;
  // A result doesn't keep the cause, but the other causes take one of the players out of the room.
  let cause = "by missing three turns in a row";
  if (!members.has(first.player)) cause += ", or by removing the opponent while behind";
  if (!members.has(second.player)) cause = "and has left the room";
  return `${second.name} forfeited ${cause}. ${score}`;
}

/**
 * @param {Hit} hit
 * @param {number} you
 */
export function describeHit({ player, name, at, chord }, you) {
  const how = chord ? `, because a flag beside ${describeCell(chord)} was wrong` : "";
  return `${player === you ? "You" : isolated(name)} hit the mine at ${describeCell(at)}${how}.`;
}

/**
 * A finished board's figures, each with its name and what it means.
 * @param {BoardResult} result
 */
export function figuresOf({ time_ms, bbbv, bbbv_solved, projected_ms, rates }) {
  const figures = [{ name: "Time", value: seconds(time_ms), meaning: "From the first opened cell to the end" }];
  const fewestClicks = "the fewest clicks that clear this board";
  if (bbbv_solved == null)
    figures.push({ name: "3BV", value: bbbv.toLocaleString(), meaning: `3BV is ${fewestClicks}` });
  else
    figures.push({
      name: "3BV solved",
      value: `${bbbv_solved} of ${bbbv}`,
      meaning: `How many were made of ${fewestClicks}`,
    });
  if (projected_ms != null) {
    figures.push({ name: "Projected time", value: seconds(projected_ms, 1), meaning: "The whole board at this pace" });
  }
  if (!rates) return figures;
  // Without a count of clicks, the figure is only the throughput.
  const name = rates.clicks ? "Efficiency" : "Throughput";
  return [
    ...figures,
    { name: "3BV/s", value: rates.bbbv_per_s.toFixed(2), meaning: "Speed: the 3BV over the time" },
    { name, value: `${Math.round(100 * rates.efficiency)}%`, meaning: "The 3BV over the clicks that were made" },
  ];
}
