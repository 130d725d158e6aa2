// The link that leads others to a room.

/** @import { Joined } from "../protocol" */
import { ROOT } from "../net/http.js";

const THIS_MACHINE = /^(127\.[\d.]+|0\.0\.0\.0|\[::1?\]|(.+\.)?localhost)$/;
const THIS_NETWORK =
  /^((10|192\.168|172\.(1[6-9]|2\d|3[01])|169\.254|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\.[\d.]+|\[f[cde].*|[^.:]+|.+\.(local|lan|home|internal|arpa))$/;

/** @param {URL} link */
export const isOnThisMachine = ({ hostname }) => THIS_MACHINE.test(hostname);

/** The best link to a room, and who can use it. @param {Joined} joined */
export function invitationTo({ room, public_url, lan_url }) {
  const server = public_url ?? (isOnThisMachine(ROOT) ? lan_url : undefined);
  const root = new URL(server ? `${server}/` : ROOT);
  const link = new URL(`r/${room}`, root);
  const isLocal = isOnThisMachine(link);
  const remedy = public_url
    ? "give the server a --public-url that they can reach"
    : `start the server with --listen 0.0.0.0:${link.port || 80}`;
  const advice = isLocal
    ? `This link works only on this computer. To let others in, ${remedy}.`
    : `${THIS_NETWORK.test(link.hostname) ? "Anyone on this network" : "Anyone"} with the link can join.`;
  return { root, link: link.href, advice, isLocal };
}
