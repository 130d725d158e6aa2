// The least that a room needs to play the benchmark's games, shared by both peers. It says what Cosweep
// would say, field for field, but has no limits, no storage and no way to resume.

/** @typedef {{ preset?: string, rows?: number, cols?: number, mines?: number, layout?: string[] }} Board */
/** @typedef {{ type: string, id?: number, row: number, col: number, mark?: string, board?: Board }} Request */
/** @typedef {{ type: string, [field: string]: unknown }} Message */

const [CLOSED, FLAG, QUESTION, HIT, ZERO] = Buffer.from("#F?X0");
/** @type {Record<string, number>} */
const MARKS = { flag: FLAG, question: QUESTION, none: CLOSED };

export class Table {
  /** @param {Board} board */
  constructor(board) {
    this.seq = 0;
    this.game = new Game(board);
    /** @type {{ player: number, name: string }[]} */
    this.players = [];
  }

  /** Returns the news for the others, and the newcomer's answer. @param {string} room @param {string} name */
  admit(room, name) {
    const member = { player: this.players.length + 1, name };
    this.players.push(member);
    const { seq, players } = this;
    const joined = { type: "joined", room, you: member.player, seq, players, game: this.game.snapshot() };
    return { news: { type: "member", ...member }, joined };
  }

  /** An `ok` is for the sender, anything else for the room. @param {number} by @param {Request} request @returns {Message} */
  handle(by, { type, id, row, col, mark, board }) {
    if (type === "cursor") return { type: "cursors", cursors: [[by, row, col]] };
    if (type === "restart") {
      this.game = new Game(board ?? this.game.board);
      return { type: "game", seq: ++this.seq, by, id, game: this.game.snapshot() };
    }
    const { game } = this;
    const cells = game.runs(game.play(type, row - 1, col - 1, MARKS[mark ?? "none"]));
    if (cells.length === 0) return { type: "ok", id };
    return { type: "diff", seq: ++this.seq, by, id, at: [row, col], mines_left: game.minesLeft, cells };
  }
}

class Game {
  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    this.rows = board.layout?.length ?? board.rows ?? 16;
    this.cols = board.layout?.[0].length ?? board.cols ?? 30;
    this.cells = Buffer.alloc(this.rows * this.cols, CLOSED);
    this.mines = board.layout && Buffer.from(board.layout.join("")).map((cell) => Number(cell === 42));
    this.minesLeft = this.mines?.reduce((sum, mine) => sum + mine) ?? board.mines ?? 99;
  }

  /** Returns the cells that changed. @param {string} type @param {number} row @param {number} col @param {number} mark */
  play(type, row, col, mark) {
    if (!(row >= 0 && row < this.rows && col >= 0 && col < this.cols)) return [];
    const index = row * this.cols + col;
    const cell = this.cells[index];
    if (type === "reveal") return this.open([index]);
    if (type === "chord") {
      const around = this.around(index);
      return around.filter((near) => this.cells[near] === FLAG).length === cell - ZERO ? this.open(around) : [];
    }
    if (cell === mark || (cell !== CLOSED && cell !== FLAG && cell !== QUESTION)) return [];
    this.minesLeft += Number(cell === FLAG) - Number(mark === FLAG);
    this.cells[index] = mark;
    return [index];
  }

  /** @param {number[]} stack */
  open(stack) {
    this.mines ??= this.lay(stack[0]);
    const { cells, mines } = this;
    const opened = [];
    for (let index = stack.pop(); index !== undefined; index = stack.pop()) {
      if (cells[index] !== CLOSED && cells[index] !== QUESTION) continue;
      const around = this.around(index);
      cells[index] = mines[index] ? HIT : around.reduce((sum, near) => sum + mines[near], ZERO);
      opened.push(index);
      if (cells[index] === ZERO) stack.push(...around);
    }
    return Int32Array.from(opened).sort();
  }

  /** @param {number} first */
  lay(first) {
    const mines = new Uint8Array(this.cells.length);
    const spared = [first, ...this.around(first)];
    for (let left = this.board.mines ?? 99; left > 0;) {
      const index = Math.floor(Math.random() * mines.length);
      if (mines[index] || spared.includes(index)) continue;
      mines[index] = 1;
      left--;
    }
    return mines;
  }

  /** @param {number} index */
  around(index) {
    const row = Math.floor(index / this.cols);
    const col = index % this.cols;
    const around = [];
    for (let r = Math.max(row - 1, 0); r <= Math.min(row + 1, this.rows - 1); r++) {
      for (let c = Math.max(col - 1, 0); c <= Math.min(col + 1, this.cols - 1); c++) {
        if (r !== row || c !== col) around.push(r * this.cols + c);
      }
    }
    return around;
  }

  /** @param {ArrayLike<number>} sorted */
  runs(sorted) {
    const runs = [];
    for (let next = 0; next < sorted.length;) {
      const start = sorted[next++];
      let end = start + 1;
      for (; sorted[next] === end && end % this.cols !== 0; next++) end++;
      runs.push([
        Math.floor(start / this.cols) + 1,
        (start % this.cols) + 1,
        this.cells.toString("latin1", start, end),
      ]);
    }
    return runs;
  }

  snapshot() {
    const touched = [];
    for (let index = 0; index < this.cells.length; index++) if (this.cells[index] !== CLOSED) touched.push(index);
    return { rows: this.rows, cols: this.cols, mines_left: this.minesLeft, cells: this.runs(touched) };
  }
}
