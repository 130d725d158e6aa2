// A room as this member knows it. It changes only as the server says, and holds no rules.

/** @import { At, Diff, Gamble, Hint, Joined, Mode, Run, ServerEvent, Snapshot, Standing, Standings } from "./protocol" */

const ASCII = new TextEncoder();
export const CLOSED = "#".charCodeAt(0);

export class Game {
  /** Until its cell is opened. @type {Hint | undefined} */
  hint;
  /** What the move that lost the game took on. @type {Gamble | undefined} */
  gamble;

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
    /** A duel is `playing` before its first reveal starts the clock. */
    this.isTimed = snapshot.status === "playing" && snapshot.cells.length > 0;
    this.#write(snapshot.cells);
  }

  get isOver() {
    return this.status === "won" || this.status === "lost";
  }

  get elapsedMs() {
    return this.result?.time_ms ?? (this.isTimed ? performance.now() - this.startedAt : 0);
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
    this.status = diff.status ?? this.status;
    if (this.status === "playing" && !this.isTimed) [this.isTimed, this.startedAt] = [true, performance.now()];
    this.minesLeft = diff.mines_left ?? this.minesLeft;
    this.livesLeft = diff.lives_left ?? this.livesLeft;
    this.result = diff.result;
    this.#write(diff.cells);
    this.point(diff.by, diff.at);
    if (this.isOver || (this.hint && this.isNumber(this.hint.at))) this.hint = undefined;
    if (this.cell(diff.at) === "F") this.flags.set(this.index(diff.at), diff.by);
    else this.flags.delete(this.index(diff.at));
  }

  /** @param {Run[]} runs */
  #write(runs) {
    for (const [row, col, text] of runs) ASCII.encodeInto(text, this.cells.subarray(this.index([row, col])));
  }
}

/**
 * In co-op, the cell that a layout is meant to start from shows as a hint.
 * @param {Snapshot} snapshot
 * @param {Mode} mode
 */
function gameOf(snapshot, mode) {
  const game = new Game(snapshot);
  if (mode === "coop" && snapshot.status === "ready" && snapshot.first) game.hint = { at: snapshot.first, risk: 0 };
  return game;
}

/** When the countdown, the turn or the time to finish runs out. @param {Standings} [standings] */
const limitOf = (standings) => (standings?.ms_left === undefined ? undefined : performance.now() + standings.ms_left);

export class Room {
  /** @param {Joined} joined */
  constructor(joined) {
    this.you = joined.you;
    this.host = joined.host;
    this.isLocked = joined.locked === true;
    this.isQuick = joined.quick === true;
    this.lives = joined.lives;
    this.seq = joined.seq;
    this.members = new Map(joined.players.map((member) => [member.player, member]));
    this.mode = joined.mode;
    this.settings = joined.settings;
    this.standings = joined.standings;
    this.limitAt = limitOf(joined.standings);
    this.own = gameOf(joined.game, this.mode);
    /** After a race: the racer whose board is on show. @type {{ player: number, game: Game } | undefined} */
    this.rival = undefined;
  }

  /** The game that is on show. */
  get game() {
    return this.rival?.game ?? this.own;
  }

  /** For everyone. */
  get isOver() {
    return this.standings ? this.standings.phase === "over" : this.game.isOver;
  }

  /** The recording of the game that this member played or saw. */
  get recording() {
    const racers = this.standings?.players ?? [];
    const racer = racers.find(({ player }) => player === (this.rival?.player ?? this.you)) ?? racers[0];
    return racer?.recording ?? this.own.result?.recording;
  }

  /** Puts a racer's board on show, or takes it off again. @param {Standing} racer */
  toggleRival({ player, cells = [], status }) {
    const { number, rows, cols, mines, result, minesLeft, livesLeft } = this.own;
    const counters = { mines_left: minesLeft, lives_left: livesLeft, time_ms: 0 };
    const game = new Game({ number, rows, cols, mines, status, result, cells, ...counters });
    this.rival = this.rival?.player === player ? undefined : { player, game };
  }

  get isHost() {
    return this.host === this.you;
  }

  /** Whether this member may start the next game, once this one is over. */
  get mayRestart() {
    if (this.isQuick) return !this.isWatching;
    return this.isHost || (this.mode === "coop" && !this.isWatching);
  }

  get isWatching() {
    return this.members.get(this.you)?.watch === true;
  }

  /** Whether a player is still playing in a race or a duel. @param {number} wanted */
  isCompeting(wanted) {
    return this.standings?.players.some(({ player, status }) => player === wanted && status === "playing") === true;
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
        this.own.apply(event);
        break;
      case "game":
        [this.own, this.rival] = [gameOf(event.game, this.mode), undefined];
        break;
      case "settings":
        this.settings = event;
        break;
      case "standings":
        [this.standings, this.limitAt] = [event, limitOf(event)];
        break;
      case "hint":
        this.own.hint = event;
        break;
      case "review":
        this.own.gamble = event.gamble;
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
