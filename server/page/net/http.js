// The server's address, and what is asked of it over HTTP.

import { Failure, Refusal, Unreachable } from "./failure.js";

/** The address under which the server's paths hang. A proxy may add a prefix. */
export const ROOT = new URL(document.documentElement.dataset.root ?? "/", location.href);

/** The full address of a path on the server. @param {string} path */
export const addressOf = (path) => new URL(path, ROOT).href;

/** @returns {never} */
function failAsUnreachable() {
  throw new Unreachable();
}

/** The JSON that the server has at a path. @param {string} path */
export async function get(path) {
  const response = await fetch(addressOf(path)).catch(failAsUnreachable);
  if (!response.headers.get("content-type")?.includes("json")) {
    const isBadAddress = response.status === 400 || response.status === 404;
    throw isBadAddress ? new Failure("That link is incomplete. Check that you copied all of it.") : new Unreachable();
  }
  const answer = await response.json().catch(failAsUnreachable);
  if (!response.ok) throw new Refusal(answer);
  return answer;
}

/** Fails unless the server itself answers, and not only a proxy in front of it. @param {AbortSignal} signal */
export async function checkServerIsUp(signal) {
  const request = fetch(addressOf("page/icon.svg"), { method: "HEAD", cache: "no-store", signal });
  if (!(await request.catch(failAsUnreachable)).ok) throw new Unreachable();
}
