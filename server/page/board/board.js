// The board on screen: its canvas, the part that is in view, and the cell that the player points at.
// Rooms and recordings share it.

/** @import { At } from "../protocol" */
/** @import { Game } from "../model/game.js" */
/** @import { Pointing, Scene } from "./painter.js" */
/** @import { Look } from "./tiles.js" */
import { clamp } from "../lib/numbers.js";
import { around } from "../model/game.js";
import { refresh } from "../state/store.js";
import { Camera } from "./camera.js";
import { Minimap } from "./minimap.js";
import { Painter } from "./painter.js";

const FLASH_MS = 250;

class Board {
  canvas = Object.assign(document.createElement("canvas"), { id: "board", tabIndex: 0, role: "application" });
  camera = new Camera();
  minimap = new Minimap(this.camera, refresh);
  /** The cell that keys act on. @type {At} */
  focus = [1, 1];
  /** What moved the focus last. A finger leaves no visible focus. @type {"keys" | "mouse" | "none"} */
  pointedBy = "none";
  /** What letting go would open. @type {At[]} */
  pressed = [];
  /** The cell under a long press. @type {At | undefined} */
  heldCell;
  /** Counts the times that other cells came under the pointer by themselves. A press from before is void. */
  shifts = 0;

  #painter = new Painter(this.canvas, this.camera);
  /** @type {At[]} */
  #flashing = [];
  #flashTimer = 0;
  #gameNumber = 0;
  /** A cell to bring into view, once the canvas has its size. @type {{ at: At, isCentred?: boolean } | undefined} */
  #wanted;

  constructor() {
    new ResizeObserver(refresh).observe(this.canvas);
  }

  /** Forgets the last board, so that the next is fitted afresh. */
  reset() {
    this.camera.setBoard({ rows: 0, cols: 0 });
    this.pointedBy = "none";
    this.#wanted = undefined;
  }

  /** Adjusts to the game that is about to be shown. @param {Game} game */
  show({ rows, cols, number, hint }) {
    const isNewSize = rows !== this.camera.y.cells || cols !== this.camera.x.cells;
    if (!isNewSize && number === this.#gameNumber) return;
    this.#gameNumber = number;
    this.shifts++;
    if (isNewSize) {
      this.camera.setBoard({ rows, cols });
      this.focus = [Math.ceil(rows / 2), Math.ceil(cols / 2)];
    }
    if (hint) this.centreOn(hint.at);
  }

  /** Scrolls to a cell before the next frame, if it is out of view. @param {At} at */
  bringIntoView(at) {
    this.#wanted = { at };
  }

  /** Puts a cell in the middle of the view before the next frame, with the focus on it. @param {At} at */
  centreOn(at) {
    this.#wanted = { at, isCentred: true };
  }

  /** @param {Scene} scene */
  paint(scene) {
    const wasOverflowing = this.camera.overflows;
    this.#fitCanvas();
    if (this.#wanted) this.#scrollTo(this.#wanted);
    // The minimap comes and goes with this.
    if (wasOverflowing !== this.camera.overflows) refresh();
    this.#painter.paint(scene, this.#pointing(scene));
    this.minimap.paint(scene);
  }

  #fitCanvas() {
    const width = Math.max(1, Math.round(this.canvas.clientWidth * devicePixelRatio));
    const height = Math.max(1, Math.round(this.canvas.clientHeight * devicePixelRatio));
    if (width === this.camera.x.span && height === this.camera.y.span) return;
    Object.assign(this.canvas, { width, height });
    this.camera.resize(width, height);
    this.shifts++;
  }

  /** @param {{ at: At, isCentred?: boolean }} wanted */
  #scrollTo({ at, isCentred }) {
    const { camera } = this;
    const before = String(camera.window);
    if (isCentred) {
      camera.centreOn((at[1] - 0.5) / camera.x.cells, (at[0] - 0.5) / camera.y.cells);
      this.focus = at;
      refresh();
    } else {
      camera.show(at);
    }
    this.#wanted = undefined;
    if (before !== String(camera.window)) this.shifts++;
  }

  /**
   * @param {Scene} scene
   * @returns {Pointing}
   */
  #pointing({ isPlayable }) {
    /** @type {(cells: At[], look: Look) => [At, Look][]} */
    const as = (cells, look) => cells.map((at) => [at, look]);
    const hovered = this.pointedBy === "mouse" ? [this.focus] : [];
    const looks = [...as(hovered, "hover"), ...as(this.pressed, "pressed"), ...as(this.#flashing, "flash")];
    const focus = this.pointedBy === "keys" ? this.focus : undefined;
    return isPlayable ? { looks, focus, held: this.heldCell } : { looks: [], focus };
  }

  /**
   * An event's place on the canvas, in device pixels.
   * @param {MouseEvent} event
   * @returns {[number, number]}
   */
  spotOf({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [(clientX - left) * devicePixelRatio, (clientY - top) * devicePixelRatio];
  }

  /**
   * Moves the focus under the pointer, and returns the cell if there is one.
   * @param {MouseEvent} event
   * @param {"mouse" | "none"} pointedBy
   */
  pointAt(event, pointedBy) {
    const [x, y] = this.spotOf(event);
    const at = this.camera.cellAt(x, y);
    const isOnCanvas = x >= 0 && y >= 0 && x < this.canvas.width && y < this.canvas.height;
    const isCell = isOnCanvas && String(at) === String(this.#nearestCell(at));
    this.#setFocus(isCell ? at : this.focus, isCell ? pointedBy : "none");
    return isCell ? at : undefined;
  }

  /** Moves the focus as a key does. @param {At} at */
  goTo(at) {
    this.#setFocus(this.#nearestCell(at), "keys");
    this.bringIntoView(this.focus);
    refresh();
  }

  /**
   * @param {At} at
   * @returns {At}
   */
  #nearestCell([row, col]) {
    return [clamp(row, 1, this.camera.y.cells), clamp(col, 1, this.camera.x.cells)];
  }

  /**
   * @param {At} at
   * @param {Board["pointedBy"]} pointedBy
   */
  #setFocus(at, pointedBy) {
    if (pointedBy === this.pointedBy && String(at) === String(this.focus)) return;
    this.focus = at;
    this.pointedBy = pointedBy;
    refresh();
  }

  /** @param {At[]} cells */
  press(cells) {
    this.pressed = cells;
    this.heldCell = undefined;
    refresh();
  }

  /** @param {number} factor */
  zoom(factor) {
    this.camera.zoom(factor);
    refresh();
  }

  /** @param {At} number */
  flashAround(number) {
    this.#flashing = around(number);
    clearTimeout(this.#flashTimer);
    this.#flashTimer = setTimeout(() => {
      this.#flashing = [];
      refresh();
    }, FLASH_MS);
  }
}

export const board = new Board();
