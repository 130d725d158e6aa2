// Links and texts to pass on to other people.

/** @import { Route } from "../state/route.js" */
import { copyField } from "../lib/dom.js";
import { isOnThisMachine } from "../model/invitation.js";
import { ROOT } from "../net/http.js";
import { pathOf } from "../state/route.js";
import { change, state } from "../state/store.js";
import { openDialog } from "./dialogs.js";

const COPIED_MS = 3500;
let copiedTimer = 0;

/** A route's link under the best address that the page knows for the server. @param {Route} route */
export const linkToShare = (route) => new URL(pathOf(route), state.visit?.invitation.root ?? ROOT);

/** @param {string} recording */
export function challengeFriend(recording) {
  const link = linkToShare({ screen: "challenge", id: recording });
  openDialog({ kind: "challenge", link: link.href, isLocal: isOnThisMachine(link) });
}

/** Copies the text of the field with this id. @param {string} id */
export function copy(id) {
  change(state, { copied: { id, outcome: copyField(`#${id}`) ? "Copied." : "Press Ctrl+C to copy it." } });
  clearTimeout(copiedTimer);
  copiedTimer = setTimeout(() => change(state, { copied: undefined }), COPIED_MS);
}
