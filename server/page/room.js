// A room as this member knows it. It changes only as the server says, and holds no rules.

/** @import { At, Diff, Joined, Run, ServerEvent, Snapshot } from "./protocol" */

const ASCII = new TextEncoder();
export const CLOSED = "#".charCodeAt(0);

export class Game {
  /** @param {Snapshot} snapshot */
  constructor(snapshot) {
    this.number = snapshot.number;
    this.rows = snapshot.rows;
    this.cols = snapshot.cols;
    this.mines = snapshot.mines;
    this.start = snapshot.start;
    this.status = snapshot.status;
    this.minesLeft = snapshot.mines_left;
    this.livesLeft = snapshot.lives_left;
    this.result = snapshot.result;
    this.startedAt = performance.now() - snapshot.time_ms;
    /** A character code for each cell, in reading order. */
    this.cells = new Uint8Array(this.rows * this.cols).fill(CLOSED);
    /** Who planted the flag at an index. */
    this.flags = new Map(snapshot.flags?.map(([player, row, col]) => [this.index([row, col]), player]));
    /** The cell that each player last pointed at or played, and when. @type {Map<number, { at: At, since: number }>} */
    this.cursors = new Map();
    this.#write(snapshot.cells);
  }

  get isOver() {
    return this.status === "won" || this.status === "lost";
  }

  get elapsedMs() {
    return this.result?.time_ms ?? (this.status === "playing" ? performance.now() - this.startedAt : 0);
  }

  /** @param {At} at */
  index([row, col]) {
    return (row - 1) * this.cols + col - 1;
  }

  /** @param {At} at */
  contains([row, col]) {
    return row >= 1 && row <= this.rows && col >= 1 && col <= this.cols;
  }

  /** The cell's character; empty off the board. @param {At} at */
  cell(at) {
    return this.contains(at) ? String.fromCharCode(this.cells[this.index(at)]) : "";
  }

  /** @param {At} at */
  isNumber(at) {
    return /\d/.test(this.cell(at));
  }

  /** Whether the cell is closed and has no flag. @param {At} at */
  isUnflagged(at) {
    const cell = this.cell(at);
    return cell === "#" || cell === "?";
  }

  /**
   * @param {number} player
   * @param {At} at
   */
  point(player, at) {
    this.cursors.set(player, { at, since: performance.now() });
  }

  /** @param {Diff} diff */
  apply(diff) {
    if (diff.status === "playing") this.startedAt = performance.now();
    this.status = diff.status ?? this.status;
    this.minesLeft = diff.mines_left ?? this.minesLeft;
    this.livesLeft = diff.lives_left ?? this.livesLeft;
    this.result = diff.result;
    this.#write(diff.cells);
    this.point(diff.by, diff.at);
    if (this.cell(diff.at) === "F") this.flags.set(this.index(diff.at), diff.by);
    else this.flags.delete(this.index(diff.at));
  }

  /** @param {Run[]} runs */
  #write(runs) {
    for (const [row, col, text] of runs) ASCII.encodeInto(text, this.cells.subarray(this.index([row, col])));
  }
}

export class Room {
  /** @param {Joined} joined */
  constructor(joined) {
    this.you = joined.you;
    this.host = joined.host;
    this.isLocked = joined.locked === true;
    this.lives = joined.lives;
    this.seq = joined.seq;
    this.members = new Map(joined.players.map((member) => [member.player, member]));
    this.game = new Game(joined.game);
  }

  get isHost() {
    return this.host === this.you;
  }

  get isWatching() {
    return this.members.get(this.you)?.watch === true;
  }

  /** @param {number} player */
  nameOf(player) {
    return this.members.get(player)?.name ?? "Someone";
  }

  /** @param {number | undefined} player */
  colourOf(player) {
    return player === undefined ? undefined : this.members.get(player)?.colour;
  }

  /**
   * Takes in the next event, and returns whether it was the next.
   * @param {ServerEvent} event
   */
  apply(event) {
    if ((event.type === "diff" || event.type === "game") && event.seq !== ++this.seq) return false;
    switch (event.type) {
      case "joined":
        Object.assign(this, new Room(event));
        break;
      case "diff":
        this.game.apply(event);
        break;
      case "game":
        this.game = new Game(event.game);
        break;
      case "member":
        this.members.set(event.player, event);
        break;
      case "left":
        this.members.delete(event.player);
        this.game.cursors.delete(event.player);
        break;
      case "host":
        this.host = event.player;
        break;
      case "lock":
        this.isLocked = event.locked;
        break;
      case "cursors":
        for (const [player, row, col] of event.cursors) this.game.point(player, [row, col]);
    }
    return true;
  }
}
