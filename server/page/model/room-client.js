// A member of a room: the session, the room that it keeps current, and the moves that a player can make.

/** @import { At, Event as ServerEvent, Joined, Mark, Request } from "../protocol" */
/** @import { Waiting } from "../net/session.js" */
/** @import { connect } from "../net/socket.js" */
import { Session } from "../net/session.js";
import { canMark, canOpen, isNumber } from "./game.js";
import { Room } from "./room.js";
import { MARK_CELLS, ShownBoard } from "./shown-board.js";

/** @typedef {"watching" | "over" | "not started" | "paused" | "not your turn" | "only reveals" | "too late"} Obstacle */

const MARKS = /** @type {Mark[]} */ (Object.keys(MARK_CELLS));
/** Other requests would surprise the player if they were sent after a reload. */
const WORTH_SAVING = ["reveal", "chord", "mark", "restart", "chat"];

export class RoomClient {
  /** Called before the room takes an event in. @type {(event: ServerEvent) => void} */
  onbeforeevent = () => {};
  /** Called afterwards. @type {(event: ServerEvent, answered?: Request) => void} */
  onevent = () => {};
  /** A move of the player's is not sent, for this reason. @type {(obstacle: Obstacle) => void} */
  onobstacle = () => {};
  #hasSeenRoom = false;

  /**
   * Once the callbacks are set, start the client with `session.adopt`.
   * @param {Joined} joined
   * @param {typeof connect} reconnect
   * @param {Waiting[]} saved
   */
  constructor(joined, reconnect, saved = []) {
    this.room = new Room(joined);
    this.session = new Session(joined, reconnect, saved);
    this.session.shouldResend = (request, fresh) => this.#isStillMeant(request, fresh);
    this.session.onevent = (event, answered) => {
      this.#hasSeenRoom = true;
      this.onbeforeevent(event);
      if (this.room.apply(event)) this.onevent(event, answered);
      else this.session.reconnect();
    };
  }

  get shown() {
    return new ShownBoard(this.room.game, this.session.waiting, this.room);
  }

  /** The waiting requests that a later client in this seat should send. */
  get unsent() {
    return this.session.waiting.filter(({ type }) => WORTH_SAVING.includes(type));
  }

  /**
   * The requests of one type that wait for an answer.
   * @template {Request["type"]} T
   * @param {T} type
   */
  waitingOf(type) {
    const requests = this.session.waiting.filter((request) => request.type === type);
    return /** @type {(Waiting & { type: T })[]} */ (requests);
  }

  /** @param {At} at */
  reveal(at) {
    const { shown } = this;
    const isOpening = shown.pressed.get(shown.game.index(at)) === "reveal";
    if (canOpen(shown.cell(at)) && !isOpening) this.#play(shown, at, { type: "reveal" });
  }

  /** @param {At} at */
  chord(at) {
    const { shown } = this;
    if (isNumber(shown.cell(at))) this.#play(shown, at, { type: "chord" });
  }

  /**
   * Sets the next mark in the cycle of flag, question mark and none.
   * @param {At} at
   */
  mark(at, hasQuestionMarks = true) {
    const { shown } = this;
    const cell = shown.cell(at);
    const afterFlag = cell === "F" && hasQuestionMarks ? "question" : "none";
    if (canMark(cell)) this.#play(shown, at, { type: "mark", mark: cell === "#" ? "flag" : afterFlag });
  }

  /**
   * Takes a mark back.
   * @param {At} at
   * @param {string} cell What the cell showed before.
   */
  restoreMark(at, cell) {
    const { shown } = this;
    const mark = MARKS.find((it) => MARK_CELLS[it] === cell);
    if (mark && canMark(shown.cell(at)) && shown.cell(at) !== cell) this.#play(shown, at, { type: "mark", mark });
  }

  /**
   * @param {ShownBoard} shown
   * @param {At} at
   * @param {{ type: "reveal" } | { type: "chord" } | { type: "mark", mark: Mark }} move
   */
  #play(shown, [row, col], move) {
    const obstacle = this.#obstacleTo(move.type, shown);
    if (obstacle) this.onobstacle(obstacle);
    else this.session.send({ ...move, row, col, game: shown.game.number });
  }

  /**
   * The server would refuse these moves now. After an outage it might accept them, when they are no longer meant.
   * @param {string} move
   * @param {ShownBoard} shown
   * @returns {Obstacle | undefined}
   */
  #obstacleTo(move, { game, isPaused, mode }) {
    const { standings, you, isWatching } = this.room;
    if (isWatching || this.room.isSittingOut) return "watching";
    if (game.isOver) return "over";
    if (isPaused) return "paused";
    if (mode !== "coop" && game.status === "ready") return "not started";
    if (mode !== "duel") return undefined;
    if (move !== "reveal") return "only reveals";
    return standings?.turn !== you || this.waitingOf("reveal").length > 0 ? "not your turn" : undefined;
  }

  /**
   * A duellist's reveal was meant for one turn, and must not spend a later one.
   * @param {Request} request
   * @param {Joined} joined
   */
  #isStillMeant(request, joined) {
    if (joined.mode !== "duel" || request.type !== "reveal") return true;
    const isSameTurn = this.#hasSeenRoom && joined.seq === this.room.seq && joined.standings?.turn === joined.you;
    if (!isSameTurn) this.onobstacle("too late");
    return isSameTurn;
  }
}
