// The picture of a game on the home page, made of the board's own tiles.

import { palette } from "../../board/palette.js";
import { Tiles } from "../../board/tiles.js";
import { contextOf } from "../../lib/dom.js";

/** A position that could come up in a game. The letters are the flags of three players. */
const ROWS = ["001a#####00", "0011####111", "0000122102c", "110001b102#", "a200011101#", "##21101111#", "###a101b11#"];
const CELL_PX = 96;

const canvas = Object.assign(document.createElement("canvas"), {
  className: "illustration",
  ariaHidden: "true",
  width: ROWS[0].length * CELL_PX,
  height: ROWS.length * CELL_PX,
});
/** @type {string | undefined} */
let drawnTheme;

export function illustration() {
  if (drawnTheme === palette.theme) return canvas;
  drawnTheme = palette.theme;
  const tiles = new Tiles(CELL_PX);
  for (const [row, cells] of ROWS.entries()) {
    for (const [col, cell] of [...cells].entries()) {
      const player = "abc".indexOf(cell);
      contextOf(canvas).drawImage(player < 0 ? tiles.get(cell) : tiles.get("F", player), col * CELL_PX, row * CELL_PX);
    }
  }
  return canvas;
}
