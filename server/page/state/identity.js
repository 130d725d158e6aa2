import { ifStorageWorks } from "../lib/storage.js";
import { Failure } from "../net/failure.js";

/** The secret that this browser's results belong to. */
export const identity = () =>
  ifStorageWorks(() => {
    // `crypto.randomUUID` is withheld over plain HTTP.
    const fresh = Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0"));
    const secret = localStorage.getItem("identity") ?? fresh.join("");
    localStorage.setItem("identity", secret);
    return secret;
  });

/** The secret, for what can't be done without it. */
export function requireIdentity() {
  const secret = identity();
  if (secret) return secret;
  throw new Failure("This browser blocks site data, so it can't keep track of your games.");
}
