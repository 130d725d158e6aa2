// The room's chat, and the notes between its lines.

/** @import { LogLine, Visit } from "../state/store.js" */
import { change } from "../state/store.js";
import { printable } from "../text/words.js";

const KEPT_LINES = 200;
let lastKey = 0;

/**
 * @param {Visit} visit
 * @param {Omit<LogLine, "key">} line
 */
export function addToLog(visit, line) {
  change(visit, { log: [...visit.log, { ...line, key: ++lastKey }].slice(-KEPT_LINES) });
}

/**
 * Puts the focus in the chat box at once, so that the next key already goes there.
 * @param {Visit} visit
 * @param {string} text What was typed before.
 */
export function startChat(visit, text) {
  const box = document.querySelector("#message");
  if (!(box instanceof HTMLInputElement)) return;
  change(visit, { draft: visit.draft + text });
  document.querySelector("dialog")?.close();
  box.value = visit.draft;
  box.focus();
}

/** @param {Visit} visit */
export function sendChat(visit) {
  const text = printable(visit.draft);
  if (text) visit.client.session.send({ type: "chat", text });
  change(visit, { draft: "" });
}
