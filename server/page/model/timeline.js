// Recorded moves, and how far they have been played. A game's playback and a whole race's both build on it.

/** @import { RecordedMove } from "../protocol" */
import { clamp } from "../lib/numbers.js";

export class Timeline {
  /** How many moves have been played. */
  played = 0;
  timeMs = 0;
  speed = 1;
  isPlaying = true;

  /** @param {RecordedMove[]} moves In the order of their times. */
  constructor(moves) {
    this.moves = moves;
    this.durationMs = moves.at(-1)?.time_ms ?? 0;
  }

  /** @returns {RecordedMove | undefined} */
  get latestMove() {
    return this.moves[this.played - 1];
  }

  /** Goes to the moment after this many moves. @param {number} count */
  seekMove(count) {
    this.played = clamp(count, 0, this.moves.length);
    this.timeMs = this.latestMove?.time_ms ?? 0;
  }

  /** @param {number} timeMs */
  seekTime(timeMs) {
    this.seekMove(this.moves.findLastIndex((move) => move.time_ms <= timeMs) + 1);
    this.timeMs = clamp(timeMs, 0, this.durationMs);
  }
}
