// The recordings of one race, played on one clock.

/** @import { MatchResult, Recording } from "../protocol" */
import { Playback } from "./playback.js";
import { hasPlayer, sidesOf } from "./sides.js";
import { Timeline } from "./timeline.js";

export class RacePlayback extends Timeline {
  /** For each of the race's moves, the index of the racer who made it. */
  #racerOfMove;

  /**
   * @param {MatchResult} result
   * @param {Recording[]} recordings
   */
  constructor(result, recordings) {
    const moves = recordings.flatMap(({ moves }, racer) => moves.map((move) => ({ move, racer })));
    moves.sort((a, b) => a.move.time_ms - b.move.time_ms);
    super(moves.map(({ move }) => move));
    this.#racerOfMove = moves.map(({ racer }) => racer);
    this.result = result;
    const sides = sidesOf(result.places ?? []);
    /** Each board's playback, with the places of those who played on it. */
    this.racers = recordings.map((recording, index) => ({
      playback: new Playback(recording),
      side: sides.find((side) => hasPlayer(side, recording.summary.players[0]?.player)) ?? sides[index],
    }));
  }

  /** @param {number} count */
  seekMove(count) {
    const before = this.played;
    super.seekMove(count);
    const counts = this.racers.map(({ playback }) => playback.played);
    const passed = this.#racerOfMove.slice(Math.min(before, this.played), Math.max(before, this.played));
    for (const racer of passed) counts[racer] += Math.sign(this.played - before);
    for (const [index, { playback }] of this.racers.entries()) playback.seekMove(counts[index]);
  }
}
