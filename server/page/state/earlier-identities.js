// The identities that this browser has played under before it took another. Each is kept, since its games
// can be reached in no other way.

import { ifStorageWorks } from "../lib/storage.js";
import { requireIdentity } from "./identity.js";

/** @typedef {{ secret: string, games: number, leftAt: number }} EarlierIdentity */

/** The latest first. @returns {EarlierIdentity[]} */
export const earlierIdentities = () =>
  ifStorageWorks(() => JSON.parse(localStorage.getItem("earlier identities") ?? "[]")) ?? [];

/**
 * The server writes a secret with hyphens, and the page makes one without.
 * @param {string} one
 * @param {string} other
 */
const isSame = (one, other) => one.replaceAll("-", "") === other.replaceAll("-", "");

/**
 * Plays under another secret from now on. Returns false if that is the present secret already.
 * @param {string} secret
 * @param {number} games How many games the present identity has.
 */
export function replaceIdentity(secret, games) {
  const present = requireIdentity();
  if (isSame(present, secret)) return false;
  const others = earlierIdentities().filter((earlier) => !isSame(earlier.secret, secret));
  // If the storage is full, this fails before the present secret is lost.
  localStorage.setItem(
    "earlier identities",
    JSON.stringify([{ secret: present, games, leftAt: Date.now() }, ...others]),
  );
  localStorage.setItem("identity", secret);
  return true;
}
