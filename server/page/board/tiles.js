// The picture of each kind of cell, drawn once per size and then only copied.

import { contextOf } from "../lib/dom.js";
import { palette, playerColour } from "./palette.js";

/** Shapes are laid out on a square of this side. */
const UNIT = 32;
const POLE = new Path2D("M11 7v18M8 25h9");
const PENNANT = new Path2D("M11 6.5 25.5 12 11 17.5z");
const SPIKES = new Path2D("M16 6v20M6 16h20M9 9l14 14M23 9 9 23");
const CROSS = new Path2D("M6 6l20 20M26 6 6 26");

/** @typedef {"rest" | "hover" | "pressed" | "flash"} Look */

export class Tiles {
  /** @type {Map<string, HTMLCanvasElement>} */
  #drawn = new Map();

  /** @param {number} size */
  constructor(size) {
    this.size = size;
    this.theme = palette.theme;
  }

  /**
   * @param {string} cell Its character.
   * @param {number} [colour] The colour of a flag's owner.
   * @param {Look} [look]
   */
  get(cell, colour, look = "rest") {
    const key = `${cell} ${colour} ${look}`;
    const tile = this.#drawn.get(key) ?? drawTile(this.size, cell, colour, look);
    this.#drawn.set(key, tile);
    return tile;
  }
}

/**
 * @param {number} size
 * @param {string} cell
 * @param {number | undefined} colour
 * @param {Look} look
 */
function drawTile(size, cell, colour, look) {
  const tile = Object.assign(document.createElement("canvas"), { width: size, height: size });
  const context = contextOf(tile);
  const gap = Math.max(1, Math.round(size / 18));
  context.fillStyle = palette.board;
  context.fillRect(0, 0, size, size);
  context.fillStyle = ground(cell, look);
  context.roundRect(Math.floor(gap / 2), Math.floor(gap / 2), size - gap, size - gap, size / 8);
  context.fill();

  context.scale(size / UNIT, size / UNIT);
  context.lineCap = "round";
  context.lineWidth = 2;
  if (cell === "F") drawFlag(context, playerColour(colour), palette.text);
  else if (cell === "*") drawMine(context, palette.text);
  else if (cell === "X") drawMine(context, palette.board);
  else if (cell === "!") drawWrongFlag(context);
  else if (cell === "?") drawCharacter(context, cell, look === "flash" ? palette.onWarning : palette.text);
  else if (cell > "0" && cell <= "8") drawCharacter(context, cell, palette.numbers[Number(cell) - 1]);
  return tile;
}

/**
 * @param {string} cell
 * @param {Look} look
 */
function ground(cell, look) {
  if (cell === "X") return palette.bad;
  if (cell === "!" || look === "flash") return palette.warning;
  if (/\d/.test(cell)) return palette.open;
  return look === "rest" ? palette.closed : palette[look];
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} pennant
 * @param {string} pole
 */
function drawFlag(context, pennant, pole) {
  context.fillStyle = pennant;
  context.fill(PENNANT);
  context.strokeStyle = pole;
  context.stroke(POLE);
}

/** A flag struck out, with nothing of a mine about it. @param {CanvasRenderingContext2D} context */
function drawWrongFlag(context) {
  context.globalAlpha = 0.45;
  drawFlag(context, palette.onWarning, palette.onWarning);
  context.globalAlpha = 1;
  context.stroke(CROSS);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} colour
 */
function drawMine(context, colour) {
  context.fillStyle = context.strokeStyle = colour;
  context.stroke(SPIKES);
  context.beginPath();
  context.arc(UNIT / 2, UNIT / 2, 7, 0, 2 * Math.PI);
  context.fill();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} character
 * @param {string} colour
 */
function drawCharacter(context, character, colour) {
  context.font = `700 20px ${palette.font}`;
  context.textAlign = "center";
  context.fillStyle = colour;
  context.fillText(character, UNIT / 2, (UNIT + context.measureText("8").actualBoundingBoxAscent) / 2);
}
