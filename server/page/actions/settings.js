// Changes to the player's settings, which are saved at once.

/** @import { Preferences } from "../state/preferences.js" */
import { savePreferences } from "../state/preferences.js";
import { change, state } from "../state/store.js";
import { printable } from "../text/words.js";

/** @param {Partial<Preferences>} fields */
export const prefer = (fields) => change(state, { preferences: savePreferences({ ...state.preferences, ...fields }) });

/** Takes the name that was typed. An empty field leaves the name as it was. */
export function finishRenaming() {
  const name = printable(state.nameDraft ?? "");
  change(state, { nameDraft: undefined });
  if (!name) return;
  prefer({ name });
  state.visit?.client.session.send({ type: "rename", name });
}

/**
 * Gives an action a key, and takes that key from any other action.
 * @param {string} action
 * @param {string} key
 */
export function chooseKey(action, key) {
  const others = Object.entries(state.preferences.keys).filter(([, chosen]) => chosen !== key);
  prefer({ keys: { ...Object.fromEntries(others), [action]: key } });
}
