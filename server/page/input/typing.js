// Tells a message that is typed at the board from keys that are meant as moves, and sends the message
// to the chat box. The daily board has no chat, so there the message is discarded.
//
// A character that has no action always starts a message. So does any second character in a row, unless the
// player has said that they move with letter keys.

/** @import { KeyAction } from "../state/keys.js" */
/** @import { Visit } from "../state/store.js" */
import { startChat } from "../actions/chat.js";
import { closeDialog, notify } from "../actions/dialogs.js";
import { prefer } from "../actions/settings.js";
import { board } from "../board/board.js";
import { REPEATABLE_ACTIONS } from "../state/keys.js";
import { change, state } from "../state/store.js";

/** Characters that follow each other within this time are one piece of text. */
const TYPING_GAP_MS = 1500;
/** How long an action that can't be undone waits, in case its key was the first letter of a word. */
const SECOND_LETTER_MS = 600;
/** Players press these several times in a row. @type {(KeyAction | undefined)[]} */
const OFTEN_REPEATED = ["mark", ...REPEATABLE_ACTIONS];

/** The characters that were just pressed, the time of the last key, and where that key left the focus. */
let run = { text: "", at: 0, focus: "" };
/** What takes back the actions of those characters. @type {(() => void)[]} */
let undos = [];
/** @type {{ act: () => void, timer: number } | undefined} */
let delayed;
/** What was last sent to the chat box, if all of those keys could have been moves. */
let doubtfulText = "";

/**
 * Sends this key and those before it to the chat box if they are text, and returns whether it did.
 * @param {KeyboardEvent} event
 * @param {KeyAction | undefined} action
 * @param {Visit} visit
 */
export function takeAsText(event, action, visit) {
  // Someone who has pointed at another cell since the last key is playing.
  if (event.timeStamp - run.at > TYPING_GAP_MS || run.focus !== String(board.focus)) endRun();
  const character = typedBy(event);
  const isText = looksLikeText(event.key, character, action);
  const text = run.text + character;
  if (!isText) {
    runDelayed();
    if (!character || text === " " || state.dialog) endRun();
    else run = { text, at: event.timeStamp, focus: String(board.focus) };
    return false;
  }
  event.preventDefault();
  clearTimeout(delayed?.timer);
  delayed = undefined;
  for (const undo of undos.toReversed()) undo();
  endRun();
  doubtfulText = action && !state.dialog ? text : "";
  if (visit.client.room.game.daily) {
    holdBack(visit, text);
    return true;
  }
  if (doubtfulText) notify("Your typing went to the chat. If you meant those keys as moves, press Esc.");
  closeDialog();
  startChat(visit, text);
  return true;
}

/** @param {KeyboardEvent} event */
const typedBy = ({ key }) => ([...key].length === 1 ? key : "");

/**
 * Once typing has begun at a daily board, discards it until Esc. Returns whether this key was part of that.
 * @param {KeyboardEvent} event
 * @param {Visit} visit
 */
export function discardAsText(event, visit) {
  if (!visit.client.room.game.daily || !visit.draft || state.dialog) return false;
  if (event.key === "Escape") {
    notify("");
    leaveChat(visit);
    change(visit, { draft: "" });
  } else if (typedBy(event) || event.key === "Enter") {
    holdBack(visit, typedBy(event));
  } else {
    return false;
  }
  event.preventDefault();
  return true;
}

/**
 * Adds text to the draft of a room that has no chat box to show it in.
 * @param {Visit} visit
 * @param {string} text
 */
function holdBack(visit, text) {
  change(visit, { draft: visit.draft + text });
  notify("That looks like typing, so it makes no moves. Press Esc to play on.");
}

/**
 * @param {string} key
 * @param {string} character
 * @param {KeyAction | undefined} action
 */
function looksLikeText(key, character, action) {
  const continuesRun = run.text !== "" && (character !== "" || key === "Enter");
  // A word's first letter may have opened a question.
  if (state.dialog) return state.dialog.kind === "question" && continuesRun;
  if (character && !action) return true;
  const isRepeat = run.text.endsWith(character) && OFTEN_REPEATED.includes(action);
  return continuesRun && !isRepeat && !state.preferences.movesWithLetters;
}

function endRun() {
  run = { text: "", at: 0, focus: "" };
  undos = [];
}

/** Notes that a key has moved the focus. Any other change of the focus ends a run of characters. */
export function noteFocusMoved() {
  run.focus = String(board.focus);
}

/** Has an action taken back if its key turns out to be text. @param {() => void} undo */
export const undoIfText = (undo) => undos.push(undo);

/**
 * Does something that can't be undone, unless its key turns out to be text. Someone who is alone seldom
 * types, and isn't made to wait.
 * @param {Visit} visit
 * @param {() => void} act
 */
export function unlessText(visit, act) {
  if (!visit.client.room.hasOtherPeople || state.preferences.movesWithLetters) return act();
  delayed = { act, timer: setTimeout(runDelayed, SECOND_LETTER_MS) };
}

function runDelayed() {
  const due = delayed;
  delayed = undefined;
  clearTimeout(due?.timer);
  due?.act();
}

/** Returns from the chat box to the board. @param {Visit} visit */
export function leaveChat(visit) {
  // A player who meant moves presses a few more of them before they notice.
  const wereMoves = doubtfulText !== "" && visit.draft.startsWith(doubtfulText) && visit.draft.length < 8;
  if (wereMoves) {
    prefer({ movesWithLetters: true });
    change(visit, { draft: "" });
    notify("Letter keys now make moves. You can change that in the settings.");
  }
  doubtfulText = "";
  board.canvas.focus();
}
