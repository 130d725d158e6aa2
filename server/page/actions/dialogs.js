// Dialogs, and the short notices beside the board.

/** @import { Dialog, Question } from "../state/store.js" */
import { change, state } from "../state/store.js";

const NOTICE_MS = 3500;
let noticeTimer = 0;

/** @param {Dialog} dialog */
export const openDialog = (dialog) => change(state, { dialog });

/** @param {{ showsIdentity?: boolean }} options */
export const openSettings = (options = {}) => openDialog({ kind: "settings", identity: { code: "" }, ...options });

export const closeDialog = () => change(state, { dialog: undefined });

/** Asks before doing something that can't be undone. @param {Omit<Question, "kind">} question */
export const askFirst = (question) => openDialog({ kind: "question", ...question });

/** @param {string} notice */
export function notify(notice) {
  change(state, { notice });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => change(state, { notice: "" }), NOTICE_MS);
}
