// Links that lead to a room or a recording.

/** @import { Joined } from "../protocol" */
import { ROOT } from "../net/http.js";

const THIS_MACHINE = /^(127\.[\d.]+|0\.0\.0\.0|\[::1?\]|(.+\.)?localhost)$/;
const THIS_NETWORK =
  /^((10|192\.168|172\.(1[6-9]|2\d|3[01])|169\.254|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\.[\d.]+|\[f[cde].*|[^.:]+|.+\.(local|lan|home|internal|arpa))$/;
/** A link as it stands in a message, where punctuation may follow it and `http://` may be missing. */
const PASTED_LINK = /(https?:\/\/[^\s"<>]+?)?\/([rg])\/([\w-]+)\/?(\?watch)?/i;
/** A code as the page shows it, within a sentence. */
const PASTED_CODE = /\b[A-Z\d]{8}\b/;

/** The best link to a room, and who can use it. @param {Joined} joined */
export function invitationTo({ room, public_url, lan_url }) {
  const server = public_url ?? (THIS_MACHINE.test(ROOT.hostname) ? lan_url : undefined);
  const link = new URL(`r/${room}`, server ? `${server}/` : ROOT);
  const isLocal = THIS_MACHINE.test(link.hostname);
  const remedy = public_url
    ? "give the server a --public-url that they can reach"
    : `start the server with --listen 0.0.0.0:${link.port || 80}`;
  const advice = isLocal
    ? `This link works only on this computer. To let others in, ${remedy}.`
    : `${THIS_NETWORK.test(link.hostname) ? "Anyone on this network" : "Anyone"} with the link can join.`;
  return { link: link.href, advice, isLocal };
}

/**
 * Reads what was pasted to join a room: a code, or a link to a room or a recording.
 * @param {string} text
 * @returns {{ room?: string, recording?: string, watch: boolean, otherServer?: string }}
 */
export function readPasted(text) {
  const [, server, kind, id, watch] = PASTED_LINK.exec(text) ?? [];
  if (!id) return { room: PASTED_CODE.exec(text)?.[0] ?? text.replace(/[\s\p{P}]/gu, ""), watch: false };
  const root = server && URL.canParse(server) ? new URL(`${server}/`).href : undefined;
  const target = kind.toLowerCase() === "g" ? { recording: id } : { room: id };
  return { ...target, watch: Boolean(watch), otherServer: root === ROOT.href ? undefined : root };
}
