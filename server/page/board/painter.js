// Draws the board. The work depends on the size of the view, not that of the board.

/** @import { At } from "../protocol" */
/** @import { ShownBoard } from "../model/shown-board.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Look } from "./tiles.js" */
import { contextOf } from "../lib/dom.js";
import { clamp } from "../lib/numbers.js";
import { CLOSED, canOpen } from "../model/game.js";
import { colourOf, palette, playerColour } from "./palette.js";
import { Tiles } from "./tiles.js";

const ZERO = "0".charCodeAt(0);
const FLAG = "F".charCodeAt(0);
/** More name tags than this would hide the board. */
const MOST_TAGS = 12;
/** A tag covers numbers, so it shows only this long after its cursor moves. */
export const TAG_MS = 1200;

/**
 * What there is to draw, in a room or in a recording.
 * @typedef {object} Scene
 * @property {ShownBoard} shown
 * @property {Map<number, { name: string, colour?: number | null, away?: boolean }>} members
 * @property {number} [you]
 * @property {boolean} isPlayable Cells respond to the pointer.
 * @property {boolean} [marksLastMove]
 */

/** @typedef {{ looks: [At, Look][], focus?: At, held?: At }} Pointing What this player's pointer or keys are doing to the board. */

export class Painter {
  #context;
  #camera;
  #tiles = new Tiles(1);

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   */
  constructor(canvas, camera) {
    this.#context = contextOf(canvas);
    this.#camera = camera;
  }

  /**
   * @param {Scene} scene
   * @param {Pointing} pointing
   */
  paint(scene, { looks, focus, held }) {
    const { cell, x, y } = this.#camera;
    const { shown } = scene;
    const { game } = shown;
    if (this.#tiles.size !== cell || this.#tiles.theme !== palette.theme) this.#tiles = new Tiles(cell);
    this.#context.clearRect(0, 0, x.span, y.span);
    if (shown.isPaused) return;
    this.#paintCells(scene);
    for (const [index, mark] of shown.marks) {
      this.#paintTile(game.position(index), this.#tiles.get(mark, colourOf(scene, scene.you)));
    }
    /** @type {[At, Look][]} */
    const opening = [...shown.pressed.keys()].map((index) => [game.position(index), "pressed"]);
    for (const [at, look] of [...looks, ...opening]) {
      if (canOpen(shown.cell(at))) this.#paintTile(at, this.#tiles.get(shown.cell(at), undefined, look));
    }
    if (scene.marksLastMove && game.lastMove) {
      this.#light(game.lastMove.at, playerColour(colourOf(scene, game.lastMove.by)), "");
    }
    this.#paintHint(shown);
    if (game.gamble?.safe) this.#light(game.gamble.safe, palette.good, "✓");
    this.#paintCursors(scene);
    if (focus) this.#outline(focus, palette.text);
    if (held) this.#ring(held);
  }

  /** A ring that shows around a fingertip. @param {At} at */
  #ring(at) {
    const context = this.#context;
    const [x, y] = this.#camera.corner(at).map((edge) => edge + this.#camera.cell / 2);
    context.strokeStyle = palette.accent;
    context.lineWidth = 4 * devicePixelRatio;
    context.beginPath();
    context.arc(x, y, 44 * devicePixelRatio, 0, 2 * Math.PI);
    context.stroke();
  }

  /**
   * @param {At} at
   * @param {HTMLCanvasElement} tile
   */
  #paintTile(at, tile) {
    const [left, top] = this.#camera.corner(at);
    this.#context.drawImage(tile, left, top);
  }

  /** @param {Scene} scene */
  #paintCells(scene) {
    const { game } = scene.shown;
    const { cell, x, y } = this.#camera;
    const context = this.#context;
    const [[firstCol, lastCol], [firstRow, lastRow]] = [x.visible(cell), y.visible(cell)];
    const [left, top] = this.#camera.corner([firstRow, firstCol]);
    const width = lastCol - firstCol + 1;
    /** @type {HTMLCanvasElement[]} */
    const tileByCode = [];
    /** @param {string} character */
    const pattern = (character) => context.createPattern(this.#tiles.get(character), "repeat") ?? "";

    // Most cells are closed or empty, and those are filled by the stretch.
    context.translate(left, top);
    context.fillStyle = pattern("#");
    context.fillRect(0, 0, width * cell, (lastRow - firstRow + 1) * cell);
    context.fillStyle = pattern("0");
    for (let row = firstRow; row <= lastRow; row++) {
      const first = game.index([row, firstCol]);
      const down = (row - firstRow) * cell;
      for (let offset = 0; offset < width; offset++) {
        const code = game.cells[first + offset];
        if (code === ZERO) {
          const start = offset;
          while (offset + 1 < width && game.cells[first + offset + 1] === ZERO) offset++;
          context.fillRect(start * cell, down, (offset - start + 1) * cell, cell);
        } else if (code === FLAG) {
          context.drawImage(this.#tiles.get("F", colourOf(scene, game.flags.get(first + offset))), offset * cell, down);
        } else if (code !== CLOSED) {
          tileByCode[code] ??= this.#tiles.get(String.fromCharCode(code));
          context.drawImage(tileByCode[code], offset * cell, down);
        }
      }
    }
    context.resetTransform();
  }

  /** @param {ShownBoard} shown */
  #paintHint(shown) {
    const { hint } = shown.game;
    if (!hint) return;
    for (const at of hint.numbers ?? []) this.#light(at, palette.accent, "");
    for (const at of hint.mines ?? []) this.#light(at, palette.bad, shown.cell(at) === "F" ? "" : "✱");
    this.#light(hint.at, hint.risk > 0 ? palette.warning : palette.good, hint.risk > 0 ? "?" : "✓");
  }

  /**
   * @param {At} at
   * @param {string} colour
   * @param {string} symbol So that no meaning rests on colour alone.
   */
  #light(at, colour, symbol) {
    const context = this.#context;
    const { cell } = this.#camera;
    const [left, top] = this.#camera.corner(at);
    this.#outline(at, colour);
    context.save();
    Object.assign(context, { fillStyle: colour, globalAlpha: 0.25 }).fill();
    Object.assign(context, { fillStyle: palette.text, globalAlpha: 1, textAlign: "center", textBaseline: "middle" });
    context.font = `700 ${cell / 2}px ${palette.font}`;
    context.fillText(symbol, left + cell / 2, top + cell / 2);
    context.restore();
  }

  /** @param {Scene} scene */
  #paintCursors({ shown, members, you }) {
    const { cell, x, y } = this.#camera;
    let tags = 0;
    for (const [player, { at, since }] of shown.game.cursors) {
      const member = members.get(player);
      const [left, top] = this.#camera.corner(at);
      const isInView = left > -cell && left < x.span && top > -cell && top < y.span;
      if (!member || member.away || player === you || !isInView) continue;
      this.#outline(at, playerColour(member.colour));
      if (performance.now() - since < TAG_MS && tags++ < MOST_TAGS)
        this.#tag(member.name, left, top, playerColour(member.colour));
    }
  }

  /**
   * @param {At} at
   * @param {string} colour
   */
  #outline(at, colour) {
    const { cell } = this.#camera;
    const [left, top] = this.#camera.corner(at);
    const context = this.#context;
    context.strokeStyle = colour;
    context.lineWidth = 2.5 * devicePixelRatio;
    context.beginPath();
    context.roundRect(left, top, cell, cell, cell / 7);
    context.stroke();
  }

  /**
   * A name on the corner of a cell, where it hides little of the neighbours' numbers.
   * @param {string} name
   * @param {number} cellLeft
   * @param {number} cellTop
   * @param {string} colour
   */
  #tag(name, cellLeft, cellTop, colour) {
    const context = this.#context;
    const [height, padding] = [13 * devicePixelRatio, 3 * devicePixelRatio];
    const letters = Array.from(name);
    const label = letters.length > 12 ? `${letters.slice(0, 11).join("")}…` : name;
    context.font = `600 ${10 * devicePixelRatio}px ${palette.font}`;
    const width = context.measureText(label).width + 2 * padding;
    const left = clamp(cellLeft - devicePixelRatio, 0, this.#camera.x.span - width);
    const top = cellTop < height ? cellTop + this.#camera.cell : cellTop - height + padding;
    context.save();
    context.beginPath();
    context.roundRect(left, top, width, height, padding);
    context.clip();
    context.fillStyle = colour;
    context.fill();
    context.fillStyle = palette.board;
    context.textBaseline = "middle";
    context.fillText(label, left + padding, top + height / 2);
    context.restore();
  }
}
