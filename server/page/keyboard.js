// Keys on the board. Tab is left alone, so that the focus can move on.

/** @import { Board } from "./board.js" */
import { byId } from "./dom.js";

export const ZOOM_STEP = 1.25;
/** Further than any board reaches. */
const FAR = 10_000;

/** @type {Record<string, number[] | undefined>} Rows and columns. */
const STEPS = {
  ...Object.fromEntries(["arrowup", "k", "w"].map((key) => [key, [-1, 0]])),
  ...Object.fromEntries(["arrowdown", "j", "s"].map((key) => [key, [1, 0]])),
  ...Object.fromEntries(["arrowleft", "h", "a"].map((key) => [key, [0, -1]])),
  ...Object.fromEntries(["arrowright", "l", "d"].map((key) => [key, [0, 1]])),
  home: [0, -FAR],
  end: [0, FAR],
  pageup: [-10, 0],
  pagedown: [10, 0],
};

/** @param {Board} board */
export function attachKeyboard(board) {
  /** @param {number} direction */
  function jumpToClosed(direction) {
    const { game } = board;
    const area = game.cells.length;
    for (let steps = 1; steps < area; steps++) {
      const index = (game.index(board.focus) + direction * steps + area) % area;
      /** @type {[number, number]} */
      const at = [Math.floor(index / game.cols) + 1, (index % game.cols) + 1];
      if (game.isUnflagged(at)) return board.goTo(at);
    }
  }

  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    " ": () => board.open(),
    enter: () => board.open(),
    f: () => board.cycleMark(),
    c: () => board.chord(),
    ".": () => jumpToClosed(1),
    ",": () => jumpToClosed(-1),
    "+": () => board.camera.zoom(ZOOM_STEP),
    "=": () => board.camera.zoom(ZOOM_STEP),
    "-": () => board.camera.zoom(1 / ZOOM_STEP),
    n: () => byId("new-game").click(),
    x: () => byId("hint").click(),
    b: () => byId("add-bot").click(),
    t: () => byId("line").focus(),
    "?": () => byId("help-button").click(),
  };

  board.canvas.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    const [step, action] = [STEPS[key], actions[key]];
    if (event.ctrlKey || event.metaKey || event.altKey || !(step || action)) return;
    event.preventDefault();
    const [rows, cols] = (step ?? [0, 0]).map((by) => (event.shiftKey ? by * FAR : by));
    board.goTo([board.focus[0] + rows, board.focus[1] + cols]);
    action?.();
    board.redraw();
  });

  board.canvas.addEventListener("keyup", ({ key }) => key === "Tab" && board.goTo(board.focus));
}
