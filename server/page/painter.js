// Draws the board. The work depends on the size of the view, not that of the board.

/** @import { At, Hint } from "./protocol" */
/** @import { Camera } from "./camera.js" */
/** @import { Room } from "./room.js" */
/** @import { Touch } from "./tiles.js" */
import { clamp, contextOf } from "./dom.js";
import { palette, playerColour } from "./palette.js";
import { CLOSED } from "./room.js";
import { Tiles } from "./tiles.js";

const ZERO = "0".charCodeAt(0);
const FLAG = "F".charCodeAt(0);
/** More name tags than this would hide the board. */
const MOST_TAGS = 12;
/** A tag covers numbers, so it shows only this long after its cursor moves. */
export const TAG_MS = 1200;

/** @typedef {{ touched: [At, Touch][], focus?: At }} Marks What this player is doing to the board. */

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
   * @param {Room} room
   * @param {Marks} marks
   */
  paint(room, { touched, focus }) {
    const { cell, x, y } = this.#camera;
    if (this.#tiles.size !== cell || this.#tiles.palette !== palette) this.#tiles = new Tiles(cell);
    this.#context.clearRect(0, 0, x.span, y.span);
    this.#paintCells(room);
    for (const [at, touch] of touched.filter(([at]) => room.game.isUnflagged(at))) {
      const [left, top] = this.#camera.corner(at);
      this.#context.drawImage(this.#tiles.get(room.game.cell(at), undefined, touch), left, top);
    }
    this.#paintHint(room.game.hint);
    this.#paintCursors(room);
    if (focus) this.#outline(focus, palette.text);
  }

  /** @param {Room} room */
  #paintCells(room) {
    const { game } = room;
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
          context.drawImage(this.#tiles.get("F", room.colourOf(game.flags.get(first + offset))), offset * cell, down);
        } else if (code !== CLOSED) {
          tileByCode[code] ??= this.#tiles.get(String.fromCharCode(code));
          context.drawImage(tileByCode[code], offset * cell, down);
        }
      }
    }
    context.resetTransform();
  }

  /** @param {Hint} [hint] */
  #paintHint(hint) {
    if (!hint) return;
    for (const at of hint.numbers ?? []) this.#light(at, palette.accent, "");
    for (const at of hint.mines ?? []) this.#light(at, palette.bad, "✱");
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

  /** @param {Room} room */
  #paintCursors(room) {
    const { cell, x, y } = this.#camera;
    let tags = 0;
    for (const [player, { at, since }] of room.game.cursors) {
      const member = room.members.get(player);
      const [left, top] = this.#camera.corner(at);
      const isInView = left > -cell && left < x.span && top > -cell && top < y.span;
      if (!member || member.away || player === room.you || !isInView) continue;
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
