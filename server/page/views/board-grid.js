// Many boards of one size, as large as the screen allows. The wall and a race's playback share it.

/** @import { Child } from "../lib/dom.js" */
/** @import { Game } from "../model/game.js" */
/** @import { Shape } from "../model/presets.js" */
import { LARGEST_FITTED_CELL } from "../board/camera.js";
import { teamColour } from "../board/palette.js";
import { SmallBoard } from "../board/small-board.js";
import { h } from "../lib/dom.js";
import { clamp } from "../lib/numbers.js";
import { refresh } from "../state/store.js";
import { namesOf, progress, seconds, teamName } from "../text/words.js";
import { tint } from "./controls.js";

/** @typedef {{ name: string, figure: string, detail?: string }} Line A narrow tile leaves the detail out. */
/**
 * @typedef {object} GridEntry
 * @property {number} key
 * @property {Game} game
 * @property {Line[]} lines One for a racer or a team, or one for each duellist.
 * @property {"playing" | "won" | "out" | "over"} status
 * @property {number} [part] How much of the board is open, from 0 to 1.
 * @property {number} [colour] A team's.
 */

// In CSS pixels. The style sheet takes the type size and the gap from here.
const GAP = 6;
/** A narrower tile has no room for a name, so the grid scrolls instead. */
const NARROWEST_TILE = 56;
/** A tile's padding, and the height of a line and of the bar, in type sizes. */
const PADDING = 0.3;
const LINE = 1.3;
const BAR = 0.55;
/** The width, in type sizes, that a name needs with a time beside it. */
const ROOMY_TILE = 9;

/** @type {Map<number, SmallBoard>} */
let boards = new Map();
let space = { width: 0, height: 0 };
const observer = new ResizeObserver(([{ contentRect }]) => {
  space = contentRect;
  refresh();
});

/** @param {Element} element */
function watchSize(element) {
  observer.disconnect();
  observer.observe(element);
}

/**
 * The number of columns that gives the largest cells, with the sizes that follow from it.
 * @param {number} count
 * @param {Shape} shape
 * @param {number} lines
 */
function layOut(count, { rows, cols }, lines) {
  const mostColumns = clamp(Math.floor((space.width + GAP) / (NARROWEST_TILE + GAP)), 1, count);
  const layouts = Array.from({ length: mostColumns }, (_, index) => {
    const columns = index + 1;
    const width = (space.width + GAP) / columns - GAP;
    const height = (space.height + GAP) / Math.ceil(count / columns) - GAP;
    const type = clamp(Math.min(width / 10, height / 9), 11, 32);
    const widest = (width - 2 * PADDING * type) / cols;
    const tallest = (height - (2 * PADDING + lines * LINE + BAR) * type) / rows;
    return { columns, width, type, widest, cell: Math.min(widest, tallest, LARGEST_FITTED_CELL) };
  });
  const best = layouts.reduce((one, other) => (other.cell > one.cell ? other : one));
  const densest = layouts[mostColumns - 1];
  const fits = best.cell * Math.max(rows, cols) >= NARROWEST_TILE / 2;
  return fits ? best : { ...densest, cell: Math.min(densest.widest, (2 * NARROWEST_TILE) / rows) };
}

/**
 * @param {GridEntry[]} entries
 * @param {{ hidesCells?: boolean }} options
 */
export function boardGrid(entries, { hidesCells } = {}) {
  const box = { tabIndex: 0, role: "region", ariaLabel: "The boards", onmount: watchSize };
  boards = new Map(entries.map(({ key }) => [key, boards.get(key) ?? new SmallBoard()]));
  if (entries.length === 0 || space.width === 0) return h("div#boards", box);
  const { columns, width, type, cell } = layOut(entries.length, entries[0].game, entries[0].lines.length);
  const boardWidth = cell * entries[0].game.cols + 2 * PADDING * type;
  const tileWidth = Math.min(width, Math.max(boardWidth, ROOMY_TILE * type));
  const vars = { columns: `${columns}`, tile: `${Math.floor(tileWidth)}px`, type: `${type}px`, gap: `${GAP}px` };
  return h(
    "div#boards",
    box,
    h(
      "ol",
      { vars, className: tileWidth < ROOMY_TILE * type ? "cramped" : "" },
      entries.map((entry) => (hidesCells ? scoreTile(entry, cell) : boardTile(entry, cell))),
    ),
  );
}

/**
 * @param {GridEntry} entry
 * @param {number} cell
 */
function boardTile(entry, cell) {
  const board = boards.get(entry.key);
  board?.paint(entry.game, cell * devicePixelRatio, entry.colour);
  return tile(entry, board?.canvas);
}

/**
 * A tile with its figures, large, where the cells would be.
 * @param {GridEntry} entry
 * @param {number} cell
 */
function scoreTile(entry, cell) {
  const figures = entry.part === undefined ? entry.lines.map(({ figure }) => figure).join(" : ") : progress(entry.part);
  return tile(entry, h("b", { vars: { height: `${Math.floor(cell * entry.game.rows)}px` } }, figures));
}

/**
 * @param {GridEntry} entry
 * @param {Child} centre
 */
const tile = ({ key, lines, status, part, colour }, centre) =>
  h(
    "li",
    { key, className: status, vars: { ...tint(colour), share: `${100 * (part ?? 0)}%` } },
    lines.map(({ name, figure, detail }) =>
      h("p", { title: name }, h("bdi", {}, name), h("span", {}, figure, h("span.detail", {}, detail))),
    ),
    centre,
    part !== undefined && h("div.bar"),
  );

/**
 * The entry for a board of a race.
 * @param {{ key: number, game: Game, side: { name: string, team?: number | null }[] }} board
 * @param {{ part: number, status: GridEntry["status"], timeMs?: number | null }} standing
 * @returns {GridEntry}
 */
export function racerEntry({ key, game, side }, { part, status, timeMs }) {
  const [{ team }] = side;
  const name = team ? `${teamName(team)}: ${namesOf(side)}` : side[0].name;
  /** @type {Line} */
  let line = { name, figure: "", detail: progress(part) };
  if (status === "won") line = { name, figure: "✓", detail: timeMs == null ? "" : ` ${seconds(timeMs, 1)}` };
  if (status === "out") line = { name, figure: "✕", detail: " out" };
  return { key, game, status, part, colour: team ? teamColour(team) : undefined, lines: [line] };
}
