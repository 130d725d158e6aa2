// What a player pastes to get into a room, or to another screen that has a link.

import { ROOT } from "../net/http.js";

/** A link as it stands in a message, where punctuation may follow it and `http://` may be missing. */
const PASTED_LINK = /(https?:\/\/[^\s"<>]+?)?\/([rgcmt])\/([\w-]+)\/?(\?watch)?/i;
/** A link to a screen that has no id. */
const PASTED_SCREEN = /(https?:\/\/[^\s"<>]+?)?\/(daily|stats)\b(?:\/?(\?[\w=&-]+))?/i;
/** A code as the page shows it, within a sentence. */
const PASTED_CODE = /\b[A-Z\d]{8}\b/;

/**
 * Reads what was pasted to join a room: a code or a link. A link that isn't a room's gives its `path`.
 * @param {string} text
 * @returns {{ room?: string, path?: string, search?: string, watch: boolean, otherServer?: string }}
 */
export function readPasted(text) {
  const [, server, kind, id, watch] = PASTED_LINK.exec(text) ?? [];
  if (!id)
    return (
      readScreenLink(text) ?? { room: PASTED_CODE.exec(text)?.[0] ?? text.replace(/[\s\p{P}]/gu, ""), watch: false }
    );
  const target = kind.toLowerCase() === "r" ? { room: id } : { path: `${kind.toLowerCase()}/${id}` };
  return { ...target, watch: Boolean(watch), otherServer: ifOtherServer(server) };
}

/** @param {string} text */
function readScreenLink(text) {
  const [, server, screen, search] = PASTED_SCREEN.exec(text) ?? [];
  return screen ? { path: screen.toLowerCase(), search, watch: false, otherServer: ifOtherServer(server) } : undefined;
}

/** A link's server, unless it is this one. @param {string | undefined} server */
function ifOtherServer(server) {
  const root = server && URL.canParse(server) ? new URL(`${server}/`).href : undefined;
  return root === ROOT.href ? undefined : root;
}
