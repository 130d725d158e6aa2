// The frame around the board, which a room and a recording share. Nothing here changes its size while a
// game runs, so the cells stay where they are.

/** @import { Child } from "../lib/dom.js" */
/** @import { Game } from "../model/game.js" */
import { board } from "../board/board.js";
import { COMFORTABLE_CELL, LARGEST_FITTED_CELL, ZOOM_STEP } from "../board/camera.js";
import { h } from "../lib/dom.js";
import { button } from "./controls.js";

/** Below this width the panels go under the board. The style sheet has the same figure. */
export const NARROW_SCREEN = matchMedia("(width < 56rem)");

/** @param {[id: string, label: string, value: string][]} counters */
export const countersView = (counters) =>
  h(
    "dl.counters",
    {},
    counters.map(([id, label, value]) => h("div", { key: id }, h("dt", {}, label), h(`dd#${id}`, {}, value))),
  );

/**
 * @param {Game} game
 * @param {Child[]} overlays
 */
export function stageView({ rows, cols }, ...overlays) {
  const cell = `clamp(${COMFORTABLE_CELL}px, (100vw - 38px) / ${cols}, ${LARGEST_FITTED_CELL}px)`;
  return h("div#stage", { vars: { "board-height": `calc(${rows} * ${cell} + 22px)` } }, board.canvas, ...overlays);
}

/** The zoom buttons and the focused cell's place, with the minimap on a narrow screen. @param {Game} game */
export function viewTools({ rows, cols }) {
  const [row, col] = board.focus;
  return [
    button("#zoom-out.icon.repeats", "−", () => board.zoom(1 / ZOOM_STEP), { ariaLabel: "Zoom out" }),
    button("#zoom-in.icon.repeats", "+", () => board.zoom(ZOOM_STEP), { ariaLabel: "Zoom in" }),
    NARROW_SCREEN.matches && board.camera.overflows && board.minimap.canvas,
    h("span#position", {}, `Row ${row} of ${rows}, column ${col} of ${cols}`),
  ];
}

/** The minimap stays beside the board, since it would hide cells if it lay on top. */
export const minimapCard = () =>
  !NARROW_SCREEN.matches && board.camera.overflows && h("section.card.map", {}, board.minimap.canvas);
