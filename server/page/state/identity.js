import { ifStorageWorks } from "../lib/storage.js";

/** The secret that this browser's results belong to. */
export const identity = () =>
  ifStorageWorks(() => {
    // `crypto.randomUUID` is withheld over plain HTTP.
    const fresh = Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0"));
    const secret = localStorage.getItem("identity") ?? fresh.join("");
    localStorage.setItem("identity", secret);
    return secret;
  });
