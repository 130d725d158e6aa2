// How a match ended, in words.

/** @import { Ending, GameSummary, MatchResult, Mode, Outcome, Place, Ranking, Recording, Unranked } from "./protocol" */
import { count, isolated } from "./words.js";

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
  layout: "the layout was given",
  custom_board: "the board isn't a preset",
  lives: "it had more than one life",
  not_won: "the board wasn't cleared",
  hint: "a hint was taken",
  bot: "a bot played",
  too_easy: "the board's 3BV is too low",
  not_stored: "the game isn't stored",
  no_identity: "a team needs two identities",
  unknown: "",
};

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
const placeAmong = (place, { places = [] }) => `${ordinal(place)} of ${places.length}`;

/**
 * @param {MatchResult | undefined} result
 * @param {number | undefined} wanted
 */
export const placeOf = (result, wanted) => result?.places?.find(({ player }) => player === wanted);

/**
 * Who won a race or a duel, and how.
 * @param {MatchResult} result
 * @param {number} [you] The reader, if they are in the room.
 */
export function describeWinner({ ending, places = [] }, you) {
  const winner = places.find(({ outcome }) => outcome === "won");
  if (winner)
    return `${winner.player === you ? "You" : isolated(winner.name)} won${ending === "forfeit" ? " by forfeit" : ""}`;
  if (ending === "abandoned") return "Abandoned, with no winner";
  return places.some(({ outcome }) => outcome === "tied") ? "A tie" : "Nobody cleared the board";
}

/**
 * Each player's place, and how their own game ended.
 * @param {MatchResult} result
 * @param {Mode} mode
 */
export function describePlaces({ places = [] }, mode) {
  /** @param {Place} entry */
  function describe({ place, name, outcome, ending, score, assisted }) {
    const forfeit = ending === "forfeit" && outcome === "lost" ? ", forfeited" : "";
    const detail = mode === "duel" ? count(score, "mine") + forfeit : RACER_ENDINGS[ending];
    return `${ordinal(place)} ${isolated(name)} (${detail}${assisted ? ", took a hint" : ""})`;
  }
  return places.map(describe).join(", ");
}

/** Whether a game counts for a leaderboard. A recording that release 0.1.0 saved doesn't say. @param {Ranking} game */
export function describeRanking({ ranked, unranked }) {
  if (!unranked) return ranked ? "Ranked: it counts for the leaderboard." : "";
  return REASONS[unranked] ? `Not ranked: ${REASONS[unranked]}.` : "Not ranked.";
}

/** The places of a race or a duel, or whether a co-op game was ranked. @param {GameSummary} game */
export const describeDetails = (game) => (game.places ? describePlaces(game, game.mode) : describeRanking(game));

/**
 * What a match was for one player, such as "lost, 2nd of 3". First place is no win if nobody cleared the board.
 * @param {{ outcome?: Outcome, place?: number }} own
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
  if (summary.mode === "coop") return summary.ending === "abandoned" ? "abandoned" : summary.status;
  if (!summary.ending) {
    // Release 0.1.0 saved recordings with a winner's number, but no places.
    const winner = summary.players.find(({ player }) => player === result.winner);
    if (winner) return `${isolated(winner.name)} won`;
    return summary.mode === "duel" ? "A tie" : "lost";
  }
  const own = summary.mode === "race" && placeOf(summary, summary.players[0]?.player);
  return own ? `${isolated(own.name)} ${describeOutcome(own, summary)}` : describeWinner(summary);
}
