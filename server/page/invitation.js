// The link that brings a friend into the room.

/** @import { Joined } from "./protocol" */
import { byId, find, ROOT, setText } from "./dom.js";

const COPIED_MS = 2000;
const THIS_MACHINE = /^(127\.[\d.]+|0\.0\.0\.0|\[::1?\]|(.+\.)?localhost)$/;
const THIS_NETWORK =
  /^((10|192\.168|172\.(1[6-9]|2\d|3[01])|169\.254|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7]))\.[\d.]+|\[f[cde].*|[^.:]+|.+\.(local|lan|home|internal|arpa))$/;

/** @param {string} hostname */
function reach(hostname) {
  if (THIS_MACHINE.test(hostname))
    return "This link works on this machine only. To let others in, start the server with --listen 0.0.0.0:7878.";
  return `${THIS_NETWORK.test(hostname) ? "Friends on this network" : "Friends"} open it in a browser, or pass it to cosweep join.`;
}

/** @param {Joined} joined */
export function showInvitation({ room, public_url, lan_url }) {
  const server = public_url ?? (THIS_MACHINE.test(ROOT.hostname) ? lan_url : undefined);
  const link = new URL(`r/${room}`, server ? `${server}/` : ROOT);
  const field = Object.assign(find("#link", HTMLInputElement), { value: link.href });
  setText("code", room);
  setText("reach", reach(link.hostname));
  field.addEventListener("focus", () => field.select());
  byId("copy").addEventListener("click", () => {
    field.select();
    // `navigator.clipboard` is withheld over plain HTTP, while this works everywhere.
    setText("copy", document.execCommand("copy") ? "Copied" : "Ctrl+C");
    setTimeout(() => setText("copy", "Copy"), COPIED_MS);
  });
}
