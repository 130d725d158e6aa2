// The board as the player handles it: the focused cell, what is pressed, and the moves sent.

/** @import { At, Mark, Move } from "./protocol" */
/** @import { Room } from "./room.js" */
/** @import { Session } from "./session.js" */
/** @import { Touch } from "./tiles.js" */
import { Camera, COMFORTABLE_CELL } from "./camera.js";
import { byId, clamp, find, oncePerFrame, setText } from "./dom.js";
import { Minimap } from "./minimap.js";
import { notify } from "./notice.js";
import { Painter, TAG_MS } from "./painter.js";
import { CELL_NAMES, isolated, place } from "./words.js";

const FLASH_MS = 250;
/** The server passes cursors on no more often. */
const CURSOR_INTERVAL_MS = 50;
/** @type {Record<string, Mark | undefined>} */
const MARK_SHOWN_AS = { "#": "none", F: "flag", "?": "question" };
/** @type {Record<Mark, Mark>} */
const NEXT_MARK = { none: "flag", flag: "question", question: "none" };

/**
 * A cell and its neighbours.
 * @param {At} at
 * @returns {At[]}
 */
const block = ([row, col]) => [0, 1, 2, 3, 4, 5, 6, 7, 8].map((n) => [row - 1 + Math.floor(n / 3), col - 1 + (n % 3)]);

export class Board {
  canvas = find("#board", HTMLCanvasElement);
  camera = new Camera();
  /** @type {At} */
  focus = [0, 0];
  /** A plain tap or click marks, rather than opens. */
  isFlagging = false;
  redraw = oncePerFrame(() => this.#paint());

  #room;
  #session;
  #painter = new Painter(this.canvas, this.camera);
  #minimap = new Minimap(this.camera, this.redraw);
  /** How the focus was last moved. @type {"keys" | "mouse" | "none"} */
  #pointedBy = "none";
  /** @type {At[]} */
  #pressed = [];
  /** @type {At[]} */
  #flashing = [];
  #flashTimer = 0;
  #tagTimer = 0;
  /** The latest mark sent, which the board may not show yet. @type {{ index: number, mark: Mark } | undefined} */
  #sentMark;
  #toldCursor = "";
  #isCursorResting = false;

  /**
   * @param {Room} room
   * @param {Pick<Session, "send" | "mention" | "isIdle">} session
   */
  constructor(room, session) {
    this.#room = room;
    this.#session = session;
    new ResizeObserver(() => this.#resize()).observe(this.canvas);
    this.takeGame();
  }

  get game() {
    return this.#room.game;
  }

  /** Adjusts to a game that may be new. */
  takeGame() {
    const { rows, cols } = this.game;
    if (this.camera.setBoard(this.game)) this.focus = [Math.ceil(rows / 2), Math.ceil(cols / 2)];
    if (this.game.status === "ready" && this.game.hint) this.focus = this.game.hint.at;
    byId("stage").style.setProperty(
      "--board-height",
      `calc(${rows} * clamp(${COMFORTABLE_CELL}px, (100vw - 38px) / ${cols}, 48px) + 22px)`,
    );
    this.redraw();
  }

  /** Shows what an event changed, and later takes away the name tags that it brought up. */
  takeEvent() {
    this.redraw();
    clearTimeout(this.#tagTimer);
    this.#tagTimer = setTimeout(this.redraw, TAG_MS);
  }

  #resize() {
    const { width, height } = this.canvas.getBoundingClientRect();
    if (width === 0) return;
    this.canvas.width = Math.round(width * devicePixelRatio);
    this.canvas.height = Math.round(height * devicePixelRatio);
    this.camera.resize(this.canvas.width, this.canvas.height);
    if (this.game.hint) this.camera.show(this.game.hint.at);
    this.#paint();
  }

  #paint() {
    /** @type {(cells: At[], touch: Touch) => [At, Touch][]} */
    const as = (cells, touch) => cells.map((at) => [at, touch]);
    const canPlay = !this.game.isOver && !this.#room.isWatching;
    const touched = [
      ...as(this.#pointedBy === "mouse" ? [this.focus] : [], "hover"),
      ...as(this.#pressed, "pressed"),
      ...as(this.#flashing, "flash"),
    ];
    const focus = this.#pointedBy === "keys" ? this.focus : undefined;
    this.#painter.paint(this.#room, { touched: canPlay ? touched : [], focus });
    this.#minimap.paint(this.#room);
    const [row, col] = this.focus;
    setText("position", `Row ${row} of ${this.game.rows}, column ${col} of ${this.game.cols}`);
    if (focus) setText("announcer", `${this.#describe(focus)}, ${place(focus)}`);
  }

  /** @param {At} at */
  #describe(at) {
    const cell = this.game.cell(at);
    const owner = this.game.flags.get(this.game.index(at));
    return (CELL_NAMES[cell] ?? cell) + (owner === undefined ? "" : ` of ${isolated(this.#room.nameOf(owner))}`);
  }

  /**
   * An event's place on the canvas.
   * @param {MouseEvent} event
   * @returns {[number, number]}
   */
  spotOf({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [(clientX - left) * devicePixelRatio, (clientY - top) * devicePixelRatio];
  }

  /**
   * Moves the focus under the pointer, and returns whether there is a cell.
   * @param {MouseEvent} event
   * @param {"mouse" | "none"} pointedBy
   */
  pointAt(event, pointedBy) {
    const [x, y] = this.spotOf(event);
    const at = this.camera.cellAt(x, y);
    const isCell = x >= 0 && y >= 0 && x < this.canvas.width && y < this.canvas.height && this.game.contains(at);
    this.#setFocus(isCell ? at : this.focus, isCell ? pointedBy : "none");
    return isCell;
  }

  /** Moves the focus as a key does. @param {At} at */
  goTo([row, col]) {
    this.#setFocus([clamp(row, 1, this.game.rows), clamp(col, 1, this.game.cols)], "keys");
    this.camera.show(this.focus);
  }

  /**
   * @param {At} at
   * @param {"keys" | "mouse" | "none"} pointedBy
   */
  #setFocus(at, pointedBy) {
    if (pointedBy !== this.#pointedBy || String(at) !== String(this.focus)) this.redraw();
    [this.focus, this.#pointedBy] = [at, pointedBy];
    this.#tellCursor();
  }

  #tellCursor() {
    const [row, col] = this.focus;
    if (this.#isCursorResting || this.#room.isWatching || this.#toldCursor === String(this.focus)) return;
    this.#session.mention({ type: "cursor", row, col });
    [this.#toldCursor, this.#isCursorResting] = [String(this.focus), true];
    setTimeout(() => {
      this.#isCursorResting = false;
      this.#tellCursor();
    }, CURSOR_INTERVAL_MS);
  }

  /** Shows what letting go would open. @param {"open" | "chord" | "nothing"} intent */
  press(intent) {
    const isChord = intent === "chord" || (intent === "open" && this.game.isNumber(this.focus));
    this.#pressed = isChord ? block(this.focus) : intent === "open" ? [this.focus] : [];
    this.redraw();
  }

  /** @param {At} number */
  flashAround(number) {
    this.#flashing = block(number);
    clearTimeout(this.#flashTimer);
    this.#flashTimer = setTimeout(() => {
      this.#flashing = [];
      this.redraw();
    }, FLASH_MS);
  }

  /** A tap or a click; `isAlternative` for a long press or the other button. */
  tap(isAlternative = false) {
    if (this.isFlagging === isAlternative || this.game.isNumber(this.focus)) this.open();
    else this.cycleMark();
  }

  open() {
    this.#play({ type: this.game.isNumber(this.focus) ? "chord" : "reveal" });
  }

  chord() {
    if (this.game.isNumber(this.focus)) this.open();
  }

  cycleMark() {
    const shown = MARK_SHOWN_AS[this.game.cell(this.focus)];
    if (!shown) return;
    const index = this.game.index(this.focus);
    const inFlight = this.#sentMark?.index === index && !this.#session.isIdle ? this.#sentMark.mark : undefined;
    this.#sentMark = { index, mark: NEXT_MARK[inFlight ?? shown] };
    this.#play({ type: "mark", mark: this.#sentMark.mark });
  }

  /** @param {Move} move */
  #play(move) {
    const [row, col] = this.focus;
    if (this.game.isOver) notify(this.#room.isOver ? "The game is over." : "The others are still racing.");
    else this.#session.send({ ...move, row, col, game: this.game.number });
  }
}
