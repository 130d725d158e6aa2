// One game as the server has described it. It holds no rules.

/** @import { At, Diff, Gamble, Hint, Run, Snapshot } from "../protocol" */

const ASCII = new TextEncoder();
export const CLOSED = "#".charCodeAt(0);

/** @param {string} cell */
export const isNumber = (cell) => cell >= "0" && cell <= "8";

/** Whether a reveal could open a cell that shows this. @param {string} cell */
export const canOpen = (cell) => cell === "#" || cell === "?";

/** Whether a mark could be set on a cell that shows this. @param {string} cell */
export const canMark = (cell) => canOpen(cell) || cell === "F";

/**
 * A cell and its neighbours, some of which may be off the board.
 * @param {At} at
 * @returns {At[]}
 */
export const around = ([row, col]) =>
  [-1, 0, 1].flatMap((down) => [-1, 0, 1].map((right) => /** @type {At} */ ([row + down, col + right])));

export class Game {
  /** The latest hint, until any cell is opened. @type {Hint | undefined} */
  hint;
  /** The verdict on the move that lost the game. @type {Gamble | undefined} */
  gamble;
  /** @type {{ at: At, by: number } | undefined} */
  lastMove;
  /** The cell that each player last pointed at or played, and when. @type {Map<number, { at: At, since: number }>} */
  cursors = new Map();
  #clockMs;
  /** When the clock showed `#clockMs`, if it is running. @type {number | undefined} */
  #runningSince;

  /** @param {Snapshot} snapshot */
  constructor(snapshot) {
    this.number = snapshot.number;
    this.rows = snapshot.rows;
    this.cols = snapshot.cols;
    this.mines = snapshot.mines;
    this.start = snapshot.start;
    this.repeat = snapshot.repeat;
    this.daily = snapshot.daily;
    this.status = snapshot.status;
    this.minesLeft = snapshot.mines_left;
    this.livesLeft = snapshot.lives_left;
    this.result = snapshot.result;
    this.isPaused = snapshot.paused === true;
    /** A character code for each cell, in reading order. */
    this.cells = new Uint8Array(this.rows * this.cols).fill(CLOSED);
    /** Who planted the flag at an index. */
    this.flags = new Map(snapshot.flags?.map(([player, row, col]) => [this.index([row, col]), player]));
    this.#clockMs = snapshot.time_ms;
    // A duel is `playing` before its first reveal starts the clock.
    if (this.status === "playing" && snapshot.cells.length > 0 && !this.isPaused)
      this.#runningSince = performance.now();
    this.#write(snapshot.cells);
  }

  /**
   * A game in which nothing has happened yet.
   * @param {{ rows: number, cols: number, mines: number }} board
   */
  static closed({ rows, cols, mines }, number = 1, lives = 1) {
    const counters = { mines_left: mines, lives_left: lives, time_ms: 0 };
    return new Game({ number, rows, cols, mines, status: "ready", cells: [], ...counters });
  }

  /**
   * Someone else's copy of a board, as it was at one moment.
   * @param {Game} board
   * @param {Pick<Snapshot, "cells" | "status" | "time_ms">} moment
   */
  static still({ number, rows, cols, mines }, moment) {
    return new Game({ number, rows, cols, mines, mines_left: mines, lives_left: 0, ...moment });
  }

  get isOver() {
    return this.status === "won" || this.status === "lost";
  }

  get isClockRunning() {
    return this.#runningSince !== undefined && !this.isOver;
  }

  get elapsedMs() {
    const sinceThen = this.#runningSince === undefined ? 0 : performance.now() - this.#runningSince;
    return this.result?.time_ms ?? this.#clockMs + sinceThen;
  }

  /** @param {At} at */
  index([row, col]) {
    return (row - 1) * this.cols + col - 1;
  }

  /**
   * The inverse of `index`.
   * @param {number} index
   * @returns {At}
   */
  position(index) {
    return [Math.floor(index / this.cols) + 1, (index % this.cols) + 1];
  }

  /** @param {At} at */
  contains([row, col]) {
    return row >= 1 && row <= this.rows && col >= 1 && col <= this.cols;
  }

  /** The cell's character, which is empty off the board. @param {At} at */
  cell(at) {
    return this.contains(at) ? String.fromCharCode(this.cells[this.index(at)]) : "";
  }

  /**
   * @param {number} player
   * @param {At} at
   */
  point(player, at) {
    this.cursors.set(player, { at, since: performance.now() });
  }

  /** @param {{ paused: boolean, time_ms: number }} pause */
  setPaused({ paused, time_ms }) {
    this.isPaused = paused;
    this.#clockMs = time_ms;
    this.#runningSince = paused ? undefined : performance.now();
  }

  /** @param {Omit<Diff, "seq">} diff */
  apply(diff) {
    this.status = diff.status ?? this.status;
    if (this.status === "playing") this.#runningSince ??= performance.now();
    this.minesLeft = diff.mines_left ?? this.minesLeft;
    this.livesLeft = diff.lives_left ?? this.livesLeft;
    this.result = diff.result;
    this.lastMove = { at: diff.at, by: diff.by };
    this.#write(diff.cells);
    this.point(diff.by, diff.at);
    // Marks tell the solver nothing, but any cell that opens changes the odds.
    if (!canMark(this.cell(diff.at))) this.hint = undefined;
    if (this.cell(diff.at) === "F") this.flags.set(this.index(diff.at), diff.by);
    else this.flags.delete(this.index(diff.at));
  }

  /** @param {Run[]} runs */
  #write(runs) {
    for (const [row, col, text] of runs) ASCII.encodeInto(text, this.cells.subarray(this.index([row, col])));
  }
}
