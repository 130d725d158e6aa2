// A whole board on a canvas of its own, as one of many on the screen. It paints only what has changed.

/** @import { Game } from "../model/game.js" */
import { contextOf } from "../lib/dom.js";
import { sample } from "./minimap.js";
import { palette } from "./palette.js";
import { Tiles } from "./tiles.js";

/** In device pixels. A smaller cell is only a colour. */
const SMALLEST_TILE = 6;
const FLAG = "F".charCodeAt(0);

/** The boards on a screen are all of one size. */
let tiles = new Tiles(1);

export class SmallBoard {
  canvas = Object.assign(document.createElement("canvas"), { ariaHidden: "true" });
  /** What the last painting was made from. @type {unknown[]} */
  #sources = [];
  #paintedCells = new Uint8Array();
  /** @type {Tiles | undefined} */
  #paintedWith;

  /**
   * @param {Game} game
   * @param {number} cell A cell's side in device pixels, which can be less than one.
   * @param {number} [colour] The flags' colour.
   */
  paint(game, cell, colour) {
    const sources = [game, game.lastMove, cell, palette.theme, devicePixelRatio];
    if (sources.every((source, index) => source === this.#sources[index])) return;
    this.#sources = sources;
    const side = cell < 2 ? cell : Math.floor(cell);
    const [width, height] = [game.cols, game.rows].map((cells) => Math.max(1, Math.floor(cells * side)));
    if (width !== this.canvas.width || height !== this.canvas.height) {
      Object.assign(this.canvas, { width, height });
      this.#paintedWith = undefined;
    }
    this.canvas.style.width = `${width / devicePixelRatio}px`;
    if (side < SMALLEST_TILE) contextOf(this.canvas).putImageData(sample(game, width, height), 0, 0);
    else this.#paintTiles(game, side, colour);
  }

  /**
   * @param {Game} game
   * @param {number} side
   * @param {number} [colour]
   */
  #paintTiles({ cells, cols }, side, colour) {
    if (tiles.size !== side || tiles.theme !== palette.theme) tiles = new Tiles(side);
    if (this.#paintedWith !== tiles) this.#paintedCells = new Uint8Array(cells.length);
    this.#paintedWith = tiles;
    const context = contextOf(this.canvas);
    for (let index = 0; index < cells.length; index++) {
      const code = cells[index];
      if (code === this.#paintedCells[index]) continue;
      const tile = tiles.get(String.fromCharCode(code), code === FLAG ? colour : undefined);
      context.drawImage(tile, (index % cols) * side, Math.floor(index / cols) * side);
    }
    this.#paintedCells.set(cells);
  }
}
