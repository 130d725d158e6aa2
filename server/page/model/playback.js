// A recording, and how far it has been played.

/** @import { RecordedMove, Recording } from "../protocol" */
import { Failure } from "../net/failure.js";
import { LONGEST_SIDE } from "./board-choice.js";
import { Game } from "./game.js";
import { Timeline } from "./timeline.js";

/** @param {unknown[]} values */
const areNumbers = (...values) => values.every(Number.isFinite);

/** A file can hold anything, so this checks all that playing it relies on. @param {Recording} recording */
function isPlayable({ summary, result, layout, moves }) {
  const { rows, cols, mines, players, places = [] } = summary;
  /** @param {number[]} at */
  const isOnBoard = ([row, col]) => row >= 1 && row <= rows && col >= 1 && col <= cols;
  /** @param {RecordedMove} move */
  const isMove = ({ time_ms, mines_left, at, cells, gamble }) =>
    areNumbers(time_ms, mines_left) &&
    [at, gamble?.safe ?? at].every(isOnBoard) &&
    cells.every(([row, col, text]) => isOnBoard([row, col]) && typeof text === "string");
  return (
    [rows, cols].every((side) => Number.isInteger(side) && side >= 1 && side <= LONGEST_SIDE) &&
    areNumbers(mines, result.time_ms, result.bbbv, result.rates?.bbbv_per_s ?? 0, ...places.map((it) => it.score)) &&
    [...players, ...places, ...result.shares].every(({ name }) => typeof name === "string") &&
    layout.every((row) => typeof row === "string") &&
    moves.every(isMove)
  );
}

/**
 * Reads a saved recording.
 * @param {File} file
 * @returns {Promise<Recording>}
 */
export async function readRecording(file) {
  const recording = await file
    .text()
    .then(JSON.parse)
    .catch(() => undefined);
  if (typeof recording?.format !== "number") {
    throw new Failure(`${file.name} is not a whole Cosweep recording. Choose a file from "Save as JSON".`);
  }
  if (recording.format !== 1) throw new Failure(`${file.name} was saved by a newer version of Cosweep.`);
  if (
    await Promise.resolve(recording)
      .then(isPlayable)
      .catch(() => false)
  )
    return recording;
  throw new Failure(`${file.name} is damaged, and can't be played.`);
}

/** The cell to start from. A recording that release 0.1.0 saved doesn't name one. @param {Recording} recording */
const firstCellOf = ({ first, moves, layout }) =>
  first ?? moves.find(({ action, at }) => action === "reveal" && layout[at[0] - 1]?.[at[1] - 1] === ".")?.at;

export class Playback extends Timeline {
  /** @param {Recording} recording */
  constructor(recording) {
    super(recording.moves);
    this.recording = recording;
    this.game = Game.closed(recording.summary);
    this.firstCell = firstCellOf(recording);
    /** The moves that weren't certain to be safe, each with its number from 1. */
    this.gambles = this.moves.flatMap(({ gamble, time_ms }, index) =>
      gamble ? [{ gamble, time_ms, number: index + 1 }] : [],
    );
    /** @type {Map<number, { name: string, colour: number }>} */
    this.members = new Map(recording.result.shares.map(({ player, name }) => [player, { name, colour: player - 1 }]));
  }

  /** @param {number} count */
  seekMove(count) {
    let shown = this.played;
    super.seekMove(count);
    if (this.played < shown) {
      this.game = Game.closed(this.recording.summary);
      shown = 0;
    }
    for (const move of this.moves.slice(shown, this.played)) this.game.apply(move);
    this.game.gamble = this.latestMove?.gamble ?? undefined;
  }

  /** The board as one case of judge input. The recording must have a `firstCell`. */
  toJudgeInput() {
    return `1\n${this.firstCell?.join(" ")}\n${this.recording.layout.join("\n")}\n`;
  }
}
