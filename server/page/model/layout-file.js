// A board from a file: rows of `*` and `.`, one case of judge input, or MBF. The server checks that
// it can be played.

/** @import { BoardSpec } from "../protocol" */
import { Failure } from "../net/failure.js";

/** Rows of 500 cells take no more, even in UTF-16 with spaces between them. */
const LARGEST_FILE = 4 << 20;

/**
 * @param {File} file
 * @returns {Promise<BoardSpec>}
 */
export async function readLayout(file) {
  if (file.size > LARGEST_FILE) throw new Failure("That file is too large to be a board.");
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (/\.mbf$/i.test(file.name)) return { layout: fromMbf(bytes) };
  const encoding = { 255: "utf-16le", 254: "utf-16be" }[bytes[0]] ?? "utf-8";
  const text = new TextDecoder(encoding).decode(bytes);
  // Judge input has its number of cases and its click before the rows.
  const head = /^[\s\d]*/.exec(text)?.[0] ?? "";
  const numbers = (head.match(/\d+/g) ?? []).map(Number);
  const [cases, row, col] = numbers;
  if (numbers.length === 3 && cases > 1)
    throw new Failure(`That file has ${cases} cases, but a game can be played on only one.`);
  if (numbers.length > 0 && (numbers.length !== 3 || cases !== 1))
    throw new Failure("That file starts with numbers that aren't a count of 1 and the first click's row and column.");
  const layout = text
    .slice(head.length)
    .split(/[\r\n]/)
    .map((line) => line.replace(/\s/g, ""))
    .filter(Boolean);
  if (layout.length === 0) throw new Failure("That file has no rows of cells.");
  if (layout.some((line) => /[^*.]/.test(line)))
    throw new Failure("That file is not a board. A board has rows of * for a mine and . for a safe cell.");
  if (layout.length > 500 || layout.some((line) => line.length > 500))
    throw new Failure("A board from a file can have up to 500 rows and columns.");
  return { layout, first: cases ? [row, col] : undefined };
}

/** Width, height, a big-endian count of mines, and then each mine's column and row. @param {Uint8Array} bytes */
function fromMbf([cols, rows, high, low, ...places]) {
  if (places.length !== 2 * (high * 256 + low))
    throw new Failure("That MBF file doesn't have as many mines as it says.");
  const cells = Array.from({ length: rows }, () => Array(cols).fill("."));
  for (let at = 0; at < places.length; at += 2) {
    const [col, row] = [places[at], places[at + 1]];
    if (cells[row]?.[col] !== ".") throw new Failure("That MBF file has a mine off the board, or two on one cell.");
    cells[row][col] = "*";
  }
  return cells.map((row) => row.join(""));
}
