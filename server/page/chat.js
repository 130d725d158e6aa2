// The room's chat, with notes on its goings-on.

/** @import { Chat } from "./protocol" */
/** @import { Room } from "./room.js" */
import { byId, make } from "./dom.js";
import { tint } from "./palette.js";

const KEPT_LINES = 200;

/** @param {HTMLElement} line */
function append(line) {
  const log = byId("log");
  log.append(line);
  if (log.childElementCount > KEPT_LINES) log.firstElementChild?.remove();
}

/** @param {string} text */
export function logNote(text) {
  append(make("p", "quiet", text));
}

/**
 * @param {Chat} chat
 * @param {Room} room
 */
export function logChat({ by, name, text }, room) {
  append(make("p", "", tint(make("b", "", make("bdi", "", name)), room.colourOf(by)), make("bdi", "", text)));
}

/**
 * Starts over from the room's own record, which has what was said during an outage.
 * @param {Chat[] | undefined} history
 * @param {Room} room
 */
export function logHistory(history, room) {
  byId("log").replaceChildren();
  for (const chat of history ?? []) logChat(chat, room);
}
