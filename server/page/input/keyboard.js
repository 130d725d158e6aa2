// The keys in a room. They work wherever the focus is, except in a field or a dialog.
//
// A player who starts to type a message without clicking the chat box must not make moves with it. So
// a letter that has no action moves the word to the chat box, and keys that affect others ask first.

/** @import { KeyAction } from "../state/keys.js" */
/** @import { Visit } from "../state/store.js" */
import { startChat } from "../actions/chat.js";
import { closeDialog, openDialog } from "../actions/dialogs.js";
import { askToAddBot, askToPlayAgain } from "../actions/hosting.js";
import { askForHint, moveOf, play, togglePause } from "../actions/moves.js";
import { board } from "../board/board.js";
import { ZOOM_STEP } from "../board/camera.js";
import { canOpen } from "../model/game.js";
import { characterOf, KEY_ACTION_NAMES, keysOf } from "../state/keys.js";
import { state } from "../state/store.js";

/** Further than any board reaches. */
const FAR = 10_000;
/** Letters that follow each other within this time are one word. */
const TYPING_GAP_MS = 1500;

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
const REPEATABLE = ["next", "previous", "zoomIn", "zoomOut"];

/** @type {Partial<Record<KeyAction, (visit: Visit) => void>>} */
const ACTIONS = {
  open: () => playIfVisible("open"),
  chord: () => playIfVisible("chord"),
  mark() {
    if (board.pointedBy === "none") board.goTo(board.focus);
    play("mark", board.focus);
  },
  next: (visit) => goToClosedCell(visit, 1),
  previous: (visit) => goToClosedCell(visit, -1),
  zoomIn: () => board.zoom(ZOOM_STEP),
  zoomOut: () => board.zoom(1 / ZOOM_STEP),
  hint: askForHint,
  pause: togglePause,
  newGame: askToPlayAgain,
  addBot: askToAddBot,
  chat: (visit) => startChat(visit, ""),
  help: () => openDialog({ kind: "help" }),
};

/** The letters that were just pressed, and when the last one was. */
let word = { text: "", at: 0 };
/** Whether the player has been using a mouse or a finger on the board. */
let isPointerPlayer = false;

export function attachKeyboard() {
  addEventListener("keydown", (event) => state.visit && onKey(event, state.visit));
  board.canvas.addEventListener("keyup", ({ key }) => key === "Tab" && board.goTo(board.focus));
  board.canvas.addEventListener("pointerdown", () => {
    isPointerPlayer = true;
  });
}

/** Whether a key belongs to the browser or to a field. @param {KeyboardEvent} event */
function isNotOurs(event) {
  // Windows reports AltGr, which some layouts need for ordinary characters, as Ctrl and Alt.
  const hasModifier = (event.ctrlKey || event.altKey) && !event.getModifierState("AltGraph");
  const isInField =
    event.target instanceof Element && event.target.matches("input:not([type=range], [type=checkbox]), select");
  return hasModifier || event.metaKey || isInField;
}

/**
 * @param {KeyboardEvent} event
 * @param {Visit} visit
 */
function onKey(event, visit) {
  if (isNotOurs(event) || event.key === "Shift") return;
  const character = characterOf(event);
  const isBound = (/** @type {KeyAction} */ it) => keysOf(it, state.preferences.keys).includes(character ?? "");
  const action = FIXED_KEYS[event.key] ?? KEY_ACTION_NAMES.find(isBound);
  if (!event.repeat && moveWordToChat(event, action, visit)) return;
  const isOnControl = event.target instanceof Element && event.target.matches("button, a, summary, input");
  if (state.dialog || (isOnControl && [" ", "Enter"].includes(event.key))) return;

  const step = STEPS[action ?? event.key];
  if (step || action) event.preventDefault();
  if (step) {
    if (!character) isPointerPlayer = false;
    const [rows, cols] = step.map((by) => (event.shiftKey ? by * FAR : by));
    board.goTo([board.focus[0] + rows, board.focus[1] + cols]);
    board.canvas.focus({ preventScroll: true });
  } else if (action && (!event.repeat || REPEATABLE.includes(action))) {
    ACTIONS[action]?.(visit);
  }
}

/**
 * Starts a chat message if this key shows that the player is typing one, and returns whether it did.
 * @param {KeyboardEvent} event
 * @param {KeyAction | undefined} action
 * @param {Visit} visit
 */
function moveWordToChat(event, action, visit) {
  const isLetter = /^\p{L}$/u.test(event.key);
  const before = event.timeStamp - word.at < TYPING_GAP_MS ? word.text : "";
  const text = event.key === "Enter" ? before : before + event.key;
  word = { text: isLetter && !state.dialog ? text : "", at: event.timeStamp };

  const isInWord = before !== "";
  const isSpace = event.key === " ";
  let isTyping = isLetter && !action;
  // A word's first letter may have opened a question.
  if (state.dialog) isTyping = state.dialog.kind === "question" && isInWord && (isLetter || isSpace);
  // Words such as "ha" and "what" are all actions, but someone who plays by pointer has no use for them.
  else if (isInWord && isPointerPlayer) isTyping ||= isSpace || action === "open" || action === "chat";
  if (!isTyping || !visit.client.room.hasOtherPeople) return false;
  event.preventDefault();
  word = { text: "", at: 0 };
  // Someone who meant those keys as moves presses Escape, and isn't mistaken again.
  if (!isLetter) isPointerPlayer = false;
  closeDialog();
  startChat(visit, text);
  return true;
}

/** A cell is opened only once the player can see which. @param {"open" | "chord"} gesture */
function playIfVisible(gesture) {
  if (board.pointedBy === "none") board.goTo(board.focus);
  else play(moveOf(gesture, board.focus), board.focus);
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
