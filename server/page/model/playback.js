// A recording, and how far it has been played.

/** @import { RecordedMove, Recording } from "../protocol" */
import { clamp } from "../lib/numbers.js";
import { Failure } from "../net/failure.js";
import { LONGEST_SIDE } from "./board-choice.js";
import { Game } from "./game.js";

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

export class Playback {
  /** How many moves the board shows. */
  played = 0;
  timeMs = 0;
  speed = 1;
  isPlaying = true;

  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = recording;
    this.moves = recording.moves;
    this.durationMs = this.moves.at(-1)?.time_ms ?? 0;
    this.game = Game.closed(recording.summary);
    this.firstCell = firstCellOf(recording);
    /** The moves that weren't certain to be safe, each with its number from 1. */
    this.gambles = this.moves.flatMap(({ gamble, time_ms }, index) =>
      gamble ? [{ gamble, time_ms, number: index + 1 }] : [],
    );
    /** @type {Map<number, { name: string, colour: number }>} */
    this.members = new Map(recording.result.shares.map(({ player, name }) => [player, { name, colour: player - 1 }]));
  }

  /** @returns {RecordedMove | undefined} */
  get latestMove() {
    return this.moves[this.played - 1];
  }

  /** Shows the board after this many moves. @param {number} count */
  seekMove(count) {
    const wanted = clamp(count, 0, this.moves.length);
    if (wanted < this.played) {
      this.game = Game.closed(this.recording.summary);
      this.played = 0;
    }
    for (; this.played < wanted; this.played++) this.game.apply(this.moves[this.played]);
    this.timeMs = this.latestMove?.time_ms ?? 0;
    this.game.gamble = this.latestMove?.gamble ?? undefined;
  }

  /** @param {number} timeMs */
  seekTime(timeMs) {
    this.seekMove(this.moves.findLastIndex((move) => move.time_ms <= timeMs) + 1);
    this.timeMs = clamp(timeMs, 0, this.durationMs);
  }

  /** The board as one case of judge input. The recording must have a `firstCell`. */
  toJudgeInput() {
    return `1\n${this.firstCell?.join(" ")}\n${this.recording.layout.join("\n")}\n`;
  }
}
