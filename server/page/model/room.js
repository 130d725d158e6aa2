// A room as this member knows it. It changes only as the server says, and holds no rules.

/** @import { Event as ServerEvent, Joined, MatchRules, Mode, Snapshot, Standing, Standings } from "../protocol" */
import { Game } from "./game.js";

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

/** When the countdown, the turn or the time to finish runs out. @param {Standings | null} [standings] */
const deadlineOf = (standings) => (standings?.ms_left == null ? undefined : performance.now() + standings.ms_left);

export class Room {
  /** @param {Joined} joined */
  constructor(joined) {
    this.code = joined.room;
    this.you = joined.you;
    this.host = joined.host;
    this.isLocked = joined.locked === true;
    this.isQuick = joined.quick === true;
    this.lives = joined.lives;
    this.seq = joined.seq;
    this.members = new Map(joined.players.map((member) => [member.player, member]));
    this.mode = joined.mode;
    this.settings = joined.settings ?? { hints: false, public: false };
    this.standings = joined.standings;
    this.deadline = deadlineOf(joined.standings);
    this.game = gameOf(joined.game, this.mode);
    this.teams = joined.teams;
    this.table = joined.table;
    /** The live boards by their index, while this member sees the wall. */
    this.wall = new Map();
  }

  /** Whether the match is over for everyone in it. In a tournament, other duels may still be running. */
  get isOver() {
    return this.standings ? this.standings.phase === "over" : this.game.isOver;
  }

  /** Whether a match has started and has no result yet. */
  get isUnderWay() {
    return this.standings ? ["countdown", "running"].includes(this.standings.phase) : this.game.status === "playing";
  }

  /** The number of the tournament's round that is being played, is about to be, or has just ended. */
  get round() {
    const { played = [], rounds = 0 } = this.table ?? {};
    const phase = this.standings?.phase;
    // The table comes at most once a second, so it may not list a round that has just started.
    const isListed = phase === "over" || (phase === "running" && played.at(-1)?.over === false);
    return Math.min(rounds, played.length + (isListed ? 0 : 1));
  }

  /** Whether a tournament's round has started, and not all of its games have ended. */
  get isRoundRunning() {
    return Boolean(this.table) && (this.isUnderWay || this.table?.played.at(-1)?.over === false);
  }

  get isLastRoundRunning() {
    return this.table?.played[this.table.rounds - 1]?.over === false;
  }

  /** A host who plays in the round can't end it until their own game is over and has a winner. */
  get mayEndRound() {
    const isUndecided = this.isUnderWay && this.standings?.winner == null;
    const hasStake = this.isCompeting(this.you) || (this.standingOf(this.you) !== undefined && isUndecided);
    return this.isHost && this.isRoundRunning && !hasStake;
  }

  /** Whether a race or a tournament's round is under way without this member, who then has only a closed board. */
  get isSittingOut() {
    return (this.mode === "race" || Boolean(this.table)) && this.isUnderWay && !this.standingOf(this.you);
  }

  /** This member's line of the tournament's table. */
  get ownRow() {
    return this.table?.rows.find(({ player }) => player === this.you);
  }

  /** Whether this member's screen is the wall. Everyone sees the one board of co-op and of a single duel anyway. */
  get seesWall() {
    const hasManyBoards = this.mode === "race" || Boolean(this.table);
    return this.settings.wall === true && this.isHost && this.isWatching && hasManyBoards;
  }

  get isHost() {
    return this.host === this.you;
  }

  get isWatching() {
    return this.members.get(this.you)?.watch === true;
  }

  /** Whether this member's address is the link for watchers. A host's never is, since others copy it to join. */
  get hasWatchLink() {
    return this.isWatching && !this.isHost;
  }

  /** Whether to offer this member the switch between playing and watching. */
  get maySwitchRole() {
    if (this.isQuick || this.game.daily) return false;
    const isMidMatch = this.mode !== "coop" && (this.isUnderWay || this.isRoundRunning);
    // An organiser who joined in now would lose the wall until the match is over.
    if (this.isWatching) return this.isHost ? !isMidMatch : !this.isLocked;
    return !isMidMatch && (this.mode !== "coop" || this.members.size > 1);
  }

  /** Whether anyone is here but this member and bots. */
  get hasOtherPeople() {
    return [...this.members.values()].some(({ player, bot }) => player !== this.you && !bot);
  }

  /** Whether this member is the only connected player of a co-op room. */
  get isSolo() {
    const hasTeammate = [...this.members.values()].some(
      ({ player, watch, away }) => player !== this.you && !watch && !away,
    );
    return this.mode === "coop" && !this.isWatching && !hasTeammate;
  }

  /** Whether to offer this member the next game, once this one is over. */
  get mayPlayAgain() {
    if (this.game.daily) return false;
    if (this.isQuick) return !this.isWatching;
    return this.isHost || (this.mode === "coop" && !this.isWatching);
  }

  /** Whether this member may replace the game at any time, and choose the next one. */
  get mayChooseGame() {
    return this.isHost && !this.isQuick && !this.game.daily;
  }

  /** Whether to offer this member the finished game's board again. */
  get mayRetry() {
    return this.isOver && this.mayPlayAgain && !this.isQuick && !this.table;
  }

  /** Whether a finished co-op game had a time to beat and didn't beat it, so that a retry is what comes next. */
  get hasMissedTime() {
    const { repeat, status, result } = this.game;
    if (this.mode !== "coop" || !this.mayRetry || repeat?.time_ms == null || !result) return false;
    return status !== "won" || result.time_ms >= repeat.time_ms;
  }

  /** The recording of a finished game that this member has played in. */
  get ownRecording() {
    if (this.isWatching) return undefined;
    return this.mode === "race" ? this.standingOf(this.you)?.recording : this.game.result?.recording;
  }

  /** Whether to offer this member a hint. */
  get mayAskForHint() {
    return this.settings.hints && !this.game.daily && !this.isWatching && this.mode !== "duel";
  }

  /** Whether a player is still playing in a race or a duel. @param {number} player */
  isCompeting(player) {
    return this.standingOf(player)?.status === "playing";
  }

  /** @param {number | null | undefined} wanted */
  standingOf(wanted) {
    return this.standings?.players.find(({ player }) => player === wanted);
  }

  /** @param {number} player */
  nameOf(player) {
    return this.members.get(player)?.name ?? this.standingOf(player)?.name ?? "Someone";
  }

  /** The final board of a racer, with its counters read off its cells. @param {Standing} racer */
  boardOf({ cells = [], status, time_ms }) {
    const game = Game.still(this.game, { cells, status, time_ms: time_ms ?? 0 });
    /** @param {string} cell */
    const count = (cell) => game.cells.filter((code) => code === cell.charCodeAt(0)).length;
    game.minesLeft = game.mines - count("F") - count("!") - count("X");
    game.livesLeft = Math.max(0, this.lives - count("X"));
    return game;
  }

  /**
   * Takes in an event. Returns false if a change to the board was missed before it.
   * @param {ServerEvent} event
   */
  apply(event) {
    if (event.type === "diff" || event.type === "game") {
      if (event.seq !== this.seq + 1) return false;
      this.seq = event.seq;
    }
    switch (event.type) {
      case "joined":
        Object.assign(this, new Room(event));
        break;
      case "diff":
        this.game.apply(event);
        break;
      case "game":
        if (event.game.number !== this.game.number) this.wall.clear();
        this.game = gameOf(event.game, this.mode);
        break;
      case "rules":
        this.#changeRules(event);
        break;
      case "table":
        this.table = event;
        break;
      case "wall":
        for (const board of event.boards) this.wall.set(board.index, board);
        break;
      case "pause":
        this.game.setPaused(event);
        break;
      case "settings":
        this.settings = event;
        break;
      case "standings":
        this.standings = event;
        this.deadline = deadlineOf(event);
        if (this.isOver) this.game.hint = undefined;
        break;
      case "hint":
        this.game.hint = event;
        break;
      case "review":
        this.game.gamble = event.gamble;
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
    if (!this.seesWall) this.wall.clear();
    return true;
  }

  /** @param {MatchRules} rules */
  #changeRules({ mode, lives, teams, rounds }) {
    if (mode !== this.mode) this.standings = this.deadline = undefined;
    if (!rounds) this.table = undefined;
    Object.assign(this, { mode, lives, teams });
  }
}
