// The board as the player sees it: the server's game, with the requests that wait for an answer laid
// over it. Nothing needs undoing when an answer comes, because its request then stops waiting.

/** @import { At, Mark, Mode, Request } from "../protocol" */
import { around, canMark, canOpen, Game } from "./game.js";
import { shapeOf } from "./presets.js";

/** @type {Record<Mark, string>} */
export const MARK_CELLS = { none: "#", flag: "F", question: "?" };

export class ShownBoard {
  /** What the waiting marks put on the cell at each index. @type {Map<number, string>} */
  marks = new Map();
  /** What is opening the cell at each index. @type {Map<number, "reveal" | "chord">} */
  pressed = new Map();

  /**
   * @param {Game} game
   * @param {Request[]} waiting
   * @param {{ mode: Mode, lives: number, isRoundRunning?: boolean }} rules The room's, which a waiting restart may change.
   */
  constructor(game, waiting = [], { mode, lives, isRoundRunning } = { mode: "coop", lives: 1 }) {
    this.game = game;
    this.mode = mode;
    this.lives = lives;
    this.isPaused = game.isPaused;
    for (const request of waiting) {
      const meantFor = ("game" in request && request.game) || this.game.number;
      const onlyEndsRound = isRoundRunning && request.type === "restart" && request.rounds === undefined;
      if (meantFor === this.game.number && !onlyEndsRound) this.#add(request);
    }
  }

  get minesLeft() {
    let { minesLeft } = this.game;
    for (const [index, cell] of this.marks) {
      minesLeft += Number(this.game.cell(this.game.position(index)) === "F") - Number(cell === "F");
    }
    return minesLeft;
  }

  /** @param {At} at */
  cell(at) {
    return (this.game.contains(at) && this.marks.get(this.game.index(at))) || this.game.cell(at);
  }

  /** @param {Request} request */
  #add(request) {
    if (request.type === "restart") {
      this.mode = request.mode ?? this.mode;
      this.lives = request.lives ?? this.lives;
      this.game = Game.closed(request.board ? shapeOf(request.board) : this.game, this.game.number + 1, this.lives);
      if (request.retry) this.game.repeat = {};
      this.isPaused = false;
      this.marks.clear();
      this.pressed.clear();
    } else if (request.type === "pause") {
      this.isPaused = request.paused;
    } else if ("row" in request && request.type !== "cursor" && !this.game.isOver) {
      /** @type {At} */
      const at = [request.row, request.col];
      if (request.type !== "mark") this.#press(request.type === "chord" ? around(at) : [at], request.type);
      else if (canMark(this.cell(at))) this.marks.set(this.game.index(at), MARK_CELLS[request.mark]);
    }
  }

  /**
   * @param {At[]} cells
   * @param {"reveal" | "chord"} move
   */
  #press(cells, move) {
    for (const at of cells.filter((it) => canOpen(this.cell(it)))) {
      const index = this.game.index(at);
      if (this.pressed.get(index) !== "reveal") this.pressed.set(index, move);
    }
  }
}
