// Loads the page's second script.

import { Unreachable } from "../net/failure.js";
import { addressOf } from "../net/http.js";
import { state } from "../state/store.js";
import { closeDialog } from "./dialogs.js";

/** How long to wait before asking again for something that the server couldn't be reached for. */
export const RETRY_MS = 2000;

/** @type {Promise<unknown> | undefined} */
let attempt;
let failures = 0;

/** Loads the script unless it is there already. After a failure, it goes on trying in the background. */
export async function loadDeferred() {
  // A browser remembers that an import has failed, so each attempt needs an address of its own.
  attempt ??= import(addressOf(`page/deferred.js${failures > 0 ? `?${failures}` : ""}`)).catch(retryLater);
  await attempt;
  if (!state.deferred) throw new Unreachable();
  return state.deferred;
}

/** @param {unknown} error */
function retryLater(error) {
  console.warn(error);
  failures++;
  attempt = undefined;
  // A dialog that can't be drawn would still hold the keys.
  closeDialog();
  setTimeout(preloadDeferred, RETRY_MS);
}

/** Loads the script for later. */
export const preloadDeferred = () => void loadDeferred().catch(() => {});
