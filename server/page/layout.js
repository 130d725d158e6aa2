// A board from a file: rows of `*` and `.`, or MBF. The server checks that it can be played.

/** Rows of 500 cells take no more, even in UTF-16 with spaces between them. */
const LARGEST_FILE = 4 << 20;

/** @param {File} file */
export async function readLayout(file) {
  if (file.size > LARGEST_FILE) throw new Error("That file is too large to be a board.");
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (/\.mbf$/i.test(file.name)) return fromMbf(bytes);
  const encoding = { 255: "utf-16le", 254: "utf-16be" }[bytes[0]] ?? "utf-8";
  const rows = new TextDecoder(encoding)
    .decode(bytes)
    .split(/[\r\n]/)
    .map((row) => row.replace(/\s/g, ""))
    .filter(Boolean);
  // Judge input of one case starts with its count and its click.
  if (rows[0] === "1") rows.splice(0, 2);
  if (rows.length > 500 || rows.some((row) => row.length > 500))
    throw new Error("A layout has up to 500 rows and columns.");
  return rows;
}

/** Width, height, a big-endian count of mines, and then each mine's column and row. @param {Uint8Array} bytes */
function fromMbf([cols, rows, high, low, ...places]) {
  if (places.length !== 2 * (high * 256 + low)) throw new Error("That MBF file doesn't have as many mines as it says.");
  const cells = Array.from({ length: rows }, () => Array(cols).fill("."));
  for (let at = 0; at < places.length; at += 2) {
    const [col, row] = [places[at], places[at + 1]];
    if (cells[row]?.[col] !== ".") throw new Error("That MBF file has a mine off the board, or two on one cell.");
    cells[row][col] = "*";
  }
  return cells.map((row) => row.join(""));
}
