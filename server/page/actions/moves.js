// What the mouse, a finger or a key does to a cell. A recording has no visit, so these do nothing there.

/** @import { At } from "../protocol" */
/** @import { Visit } from "../state/store.js" */
import { board } from "../board/board.js";
import { around, isNumber } from "../model/game.js";
import { state } from "../state/store.js";
import { notify } from "./dialogs.js";

/** The server passes cursors on at most this often. */
const CURSOR_INTERVAL_MS = 50;
let sentCursor = "";
let isCursorResting = false;

/** The client that plays the board on show. Another racer's board is only to look at. */
const player = () => (state.visit?.rival ? undefined : state.visit?.client);

/** @param {At} at */
const showsNumber = (at) => isNumber(player()?.shown.cell(at) ?? "");

/**
 * The move that a gesture makes on a cell.
 * @param {"open" | "tap" | "long press" | "chord"} gesture
 * @param {At} at
 */
export function moveOf(gesture, at) {
  if (gesture === "chord") return "chord";
  // A finger that rests on a number may only be resting.
  if (showsNumber(at)) return gesture !== "long press" && state.preferences.chordStyle === "click" ? "chord" : "none";
  // The Flag button swaps what a tap and a long press do.
  const marking = state.visit?.isFlagging ? "tap" : "long press";
  return gesture === marking ? "mark" : "reveal";
}

/** @typedef {ReturnType<typeof moveOf>} Move */

/**
 * @param {Move} move
 * @param {At} at
 */
export function play(move, at) {
  if (move === "mark") player()?.mark(at, state.preferences.questionMarks);
  else if (move !== "none") player()?.[move](at);
}

/**
 * Shows the cells that a move would open as pressed.
 * @param {Move} move
 * @param {At} at
 */
export function showPress(move, at) {
  board.press(move === "chord" ? around(at) : move === "reveal" ? [at] : []);
}

/** @param {Visit} visit */
export function askForHint({ client }) {
  const { room } = client;
  if (!room.mayAskForHint) return notify("Hints are off in this game.");
  if (client.waitingOf("hint").length > 0) return;
  client.session.send({ type: "hint", near: board.focus, game: client.shown.game.number });
}

/** @param {Visit} visit */
export function togglePause({ client }) {
  const { game, isPaused } = client.shown;
  if (game.daily) return notify("The daily board can't be paused.");
  // The clock is the server's, so a pause that only waits would stop nothing.
  if (client.session.connection !== "up") return notify("You can't pause or resume while you are disconnected.");
  client.session.send({ type: "pause", paused: !isPaused, game: game.number });
}

/** Shows the other players which cell this one is on. */
export function shareCursor() {
  const client = player();
  if (!client || client.room.isWatching || board.pointedBy === "none") return;
  if (isCursorResting || sentCursor === String(board.focus)) return;
  const [row, col] = board.focus;
  client.session.mention({ type: "cursor", row, col });
  sentCursor = String(board.focus);
  isCursorResting = true;
  setTimeout(() => {
    isCursorResting = false;
    shareCursor();
  }, CURSOR_INTERVAL_MS);
}
