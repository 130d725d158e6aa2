// The keys in a room. They work wherever the focus is, except in a field or a dialog.

/** @import { KeyAction } from "../state/keys.js" */
/** @import { Visit } from "../state/store.js" */
import { startChat } from "../actions/chat.js";
import { openDialog } from "../actions/dialogs.js";
import { askToAddBot, askToPlayAgain } from "../actions/hosting.js";
import { askForHint, moveOf, play, togglePause } from "../actions/moves.js";
import { board } from "../board/board.js";
import { ZOOM_STEP } from "../board/camera.js";
import { canOpen } from "../model/game.js";
import { characterOf, KEY_ACTION_NAMES, keysOf, REPEATABLE_ACTIONS } from "../state/keys.js";
import { state } from "../state/store.js";
import { discardAsText, noteFocusMoved, takeAsText, undoIfText, unlessText } from "./typing.js";

/** Further than any board reaches. */
const FAR = 10_000;

/** @type {Record<string, KeyAction | undefined>} */
const FIXED_KEYS = { ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right", Enter: "open" };
/** The rows and columns that an action or a named key moves the focus by. @type {Record<string, number[] | undefined>} */
const STEPS = {
  up: [-1, 0],
  down: [1, 0],
  left: [0, -1],
  right: [0, 1],
  Home: [0, -FAR],
  End: [0, FAR],
  PageUp: [-10, 0],
  PageDown: [10, 0],
};

/** @type {(KeyAction | undefined)[]} */
const WALL_ACTIONS = ["newGame", "addBot", "chat", "help"];

/** @type {Partial<Record<KeyAction, (visit: Visit) => void>>} */
const ACTIONS = {
  open: () => moveOnFocus("open")(),
  chord: (visit) => unlessText(visit, moveOnFocus("chord")),
  mark({ client }) {
    if (board.pointedBy === "none") board.goTo(board.focus);
    const at = board.focus;
    const cell = client.shown.cell(at);
    play("mark", at);
    undoIfText(() => client.restoreMark(at, cell));
  },
  next: (visit) => goToClosedCell(visit, 1),
  previous: (visit) => goToClosedCell(visit, -1),
  zoomIn: () => board.zoom(ZOOM_STEP),
  zoomOut: () => board.zoom(1 / ZOOM_STEP),
  hint: (visit) => unlessText(visit, () => askForHint(visit)),
  pause: togglePause,
  newGame: askToPlayAgain,
  addBot: askToAddBot,
  chat: (visit) => startChat(visit, ""),
  help: () => openDialog({ kind: "help" }),
};

export function attachKeyboard() {
  addEventListener("keydown", (event) => state.visit && onKey(event, state.visit));
  board.canvas.addEventListener("keyup", ({ key }) => key === "Tab" && board.goTo(board.focus));
}

/** Whether a key belongs to the browser or to a field. @param {KeyboardEvent} event */
function isForBrowserOrField(event) {
  // Windows reports AltGr, which some layouts need for ordinary characters, as Ctrl and Alt.
  const hasModifier = (event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph");
  const isInField =
    event.target instanceof Element &&
    event.target.matches("input:not([type=range], [type=checkbox]), select, textarea");
  return hasModifier || event.metaKey || isInField;
}

/**
 * @param {KeyboardEvent} event
 * @param {Visit} visit
 */
function onKey(event, visit) {
  if (isForBrowserOrField(event) || event.key === "Shift") return;
  const character = characterOf(event);
  const isBound = (/** @type {KeyAction} */ it) => keysOf(it, state.preferences.keys).includes(character ?? "");
  const action = FIXED_KEYS[event.key] ?? KEY_ACTION_NAMES.find(isBound);
  const isOnControl = event.target instanceof Element && event.target.matches("button, a, summary, input");
  if (!isOnControl && discardAsText(event, visit)) return;
  if (!event.repeat && takeAsText(event, action, visit)) return;
  // The wall has no board for the keys, which may scroll it instead.
  if (visit.client.room.seesWall && !WALL_ACTIONS.includes(action)) return;
  if (state.dialog || (isOnControl && [" ", "Enter"].includes(event.key))) return;

  const step = STEPS[action ?? event.key];
  if (step && !character && event.target instanceof Element && event.target.matches(".table-box")) return;
  if (step || action) event.preventDefault();
  if (step) {
    const [rows, cols] = step.map((by) => (event.shiftKey ? by * FAR : by));
    board.goTo([board.focus[0] + rows, board.focus[1] + cols]);
    board.canvas.focus({ preventScroll: true });
  } else if (action && (!event.repeat || REPEATABLE_ACTIONS.includes(action))) {
    ACTIONS[action]?.(visit);
  }
  noteFocusMoved();
}

/**
 * Returns a function that makes a move on the cell that has the focus now. If the player can't see which
 * cell that is, it only shows them.
 * @param {"open" | "chord"} gesture
 */
function moveOnFocus(gesture) {
  const { focus, pointedBy } = board;
  const game = state.visit?.client.shown.game.number;
  if (pointedBy === "none") return () => board.goTo(focus);
  return () => game === state.visit?.client.shown.game.number && play(moveOf(gesture, focus), focus);
}

/**
 * @param {Visit} visit
 * @param {1 | -1} direction
 */
function goToClosedCell({ client }, direction) {
  const { shown } = client;
  const area = shown.game.cells.length;
  for (let steps = 1; steps < area; steps++) {
    const at = shown.game.position((shown.game.index(board.focus) + direction * steps + area) % area);
    if (canOpen(shown.cell(at))) return board.goTo(at);
  }
}
