// The browser's storage. It can be full or forbidden, which is no reason not to play.

/**
 * Returns what `access` does, or nothing if the storage refuses.
 * @template T
 * @param {() => T} access
 */
export function ifStorageWorks(access) {
  try {
    return access();
  } catch {
    return undefined;
  }
}
