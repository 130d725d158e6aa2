// Which part of the board is in view, and how large. Lengths are in device pixels.

/** @import { At } from "../protocol" */
import { clamp } from "../lib/numbers.js";

// In CSS pixels.
const SMALLEST_CELL = 10;
const LARGEST_CELL = 72;
export const LARGEST_FITTED_CELL = 56;
const PADDING = 10;
export const ZOOM_STEP = 1.25;
/** A board that would need smaller cells than a finger or a mouse can hit scrolls instead. */
export const COMFORTABLE_CELL = matchMedia("(pointer: coarse)").matches ? 32 : 20;

class Axis {
  cells = 0;
  /** The length of the view. */
  span = 1;
  /** Where the board's first cell starts, from the view's edge. */
  origin = 0;

  /** @param {number} cell */
  overflows(cell) {
    return this.cells * cell > this.span;
  }

  /** Centres a board that fits, and keeps one that doesn't from leaving the view. @param {number} cell */
  restrain(cell) {
    const slack = this.span - this.cells * cell;
    const padding = PADDING * devicePixelRatio;
    this.origin = slack >= 0 ? slack / 2 : clamp(this.origin, slack - padding, padding);
  }

  /**
   * @param {number} at
   * @param {number} cell
   */
  start(at, cell) {
    return Math.round(this.origin) + (at - 1) * cell;
  }

  /**
   * @param {number} offset
   * @param {number} cell
   */
  cellAt(offset, cell) {
    return Math.floor((offset - Math.round(this.origin)) / cell) + 1;
  }

  /** The first and last cell in view. @param {number} cell */
  visible(cell) {
    return [Math.max(1, this.cellAt(0, cell)), Math.min(this.cells, this.cellAt(this.span - 1, cell))];
  }

  /**
   * @param {number} at
   * @param {number} cell
   */
  show(at, cell) {
    const margin = Math.min(1.5 * cell, (this.span - cell) / 2);
    this.origin = clamp(this.origin, margin - (at - 1) * cell, this.span - margin - at * cell);
  }
}

export class Camera {
  x = new Axis();
  y = new Axis();
  /** Exact, so that a slow pinch adds up. */
  #zoom = COMFORTABLE_CELL;
  #isZoomedByUser = false;

  /** A cell's side: whole pixels, so that tiles stay crisp. */
  get cell() {
    return Math.floor(this.#zoom);
  }

  get overflows() {
    return this.x.overflows(this.cell) || this.y.overflows(this.cell);
  }

  /** Fits a board into the view, and looks at its middle. @param {{ rows: number, cols: number }} board */
  setBoard({ rows, cols }) {
    this.y.cells = rows;
    this.x.cells = cols;
    this.#isZoomedByUser = false;
    this.resize(this.x.span, this.y.span);
    this.centreOn(0.5, 0.5);
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    const centre = this.window.map(([first, last]) => (first + last) / 2);
    this.x.span = width;
    this.y.span = height;
    if (!this.#isZoomedByUser) {
      const fits = [this.x, this.y].map(({ span, cells }) => (span / devicePixelRatio - 2 * PADDING) / cells);
      this.#zoom = clamp(Math.min(...fits), COMFORTABLE_CELL, LARGEST_FITTED_CELL) * devicePixelRatio;
    }
    this.centreOn(centre[0], centre[1]);
  }

  /** The view's extent in x and in y, as fractions of the board. */
  get window() {
    return [this.x, this.y].map(({ origin, span, cells }) =>
      [-origin, span - origin].map((edge) => edge / (cells * this.cell)),
    );
  }

  /**
   * @param {number} x A fraction of the board's width.
   * @param {number} y A fraction of its height.
   */
  centreOn(x, y) {
    this.x.origin = this.x.span / 2 - x * this.x.cells * this.cell;
    this.y.origin = this.y.span / 2 - y * this.y.cells * this.cell;
    this.pan(0, 0);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  pan(x, y) {
    this.x.origin += x;
    this.y.origin += y;
    this.x.restrain(this.cell);
    this.y.restrain(this.cell);
  }

  /**
   * Zooms around a point, which stays where it is.
   * @param {number} factor
   */
  zoom(factor, x = this.x.span / 2, y = this.y.span / 2) {
    const before = this.cell;
    this.#isZoomedByUser = true;
    this.#zoom = clamp(this.#zoom * factor, SMALLEST_CELL * devicePixelRatio, LARGEST_CELL * devicePixelRatio);
    const growth = this.cell / before - 1;
    this.pan((this.x.origin - x) * growth, (this.y.origin - y) * growth);
  }

  /** Scrolls as little as it takes to show a cell and its neighbours. @param {At} at */
  show([row, col]) {
    this.x.show(col, this.cell);
    this.y.show(row, this.cell);
    this.pan(0, 0);
  }

  /**
   * @param {number} x
   * @param {number} y
   * @returns {At}
   */
  cellAt(x, y) {
    return [this.y.cellAt(y, this.cell), this.x.cellAt(x, this.cell)];
  }

  /** The x and y of a cell's top left corner. @param {At} at */
  corner([row, col]) {
    return [this.x.start(col, this.cell), this.y.start(row, this.cell)];
  }
}
