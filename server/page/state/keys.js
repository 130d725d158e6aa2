// Which key does what on the board. The player can choose other keys in the settings.

/** Each action's description, and its usual keys. */
export const KEY_ACTIONS = {
  up: { label: "Move up", keys: ["k", "w"] },
  down: { label: "Move down", keys: ["j", "s"] },
  left: { label: "Move left", keys: ["h", "a"] },
  right: { label: "Move right", keys: ["l", "d"] },
  open: { label: "Open", keys: [" "] },
  mark: { label: "Flag", keys: ["f"] },
  chord: { label: "Chord", keys: ["c"] },
  next: { label: "Next closed cell", keys: ["."] },
  previous: { label: "Previous closed cell", keys: [","] },
  zoomIn: { label: "Zoom in", keys: ["+", "="] },
  zoomOut: { label: "Zoom out", keys: ["-"] },
  hint: { label: "Hint", keys: ["x"] },
  pause: { label: "Pause", keys: ["p"] },
  newGame: { label: "New game", keys: ["n"] },
  addBot: { label: "Add a bot", keys: ["b"] },
  chat: { label: "Chat", keys: ["t"] },
  help: { label: "Help", keys: ["?"] },
};

/** @typedef {keyof typeof KEY_ACTIONS} KeyAction */

export const KEY_ACTION_NAMES = /** @type {KeyAction[]} */ (Object.keys(KEY_ACTIONS));

/** Besides movement, these actions go on while their key is held. @type {KeyAction[]} */
export const REPEATABLE_ACTIONS = ["next", "previous", "zoomIn", "zoomOut"];

/** @type {Record<string, string | undefined>} */
const PUNCTUATION = { Period: ".", Comma: ",", Minus: "-", Equal: "=" };

/**
 * The character that a key stands for, in lower case. A key that types no ASCII, as on a Russian or
 * a Greek layout, stands for what it would type on a US keyboard.
 * @param {KeyboardEvent} event
 */
export function characterOf({ key, code }) {
  if ([...key].length > 1) return undefined;
  if (key <= "~") return key.toLowerCase();
  return /^Key(.)$/.exec(code)?.[1].toLowerCase() ?? PUNCTUATION[code] ?? key.toLowerCase();
}

/**
 * The keys of an action. A key that the player chose for another action is no longer among them.
 * @param {KeyAction} action
 * @param {Record<string, string>} chosen
 */
export const keysOf = (action, chosen) =>
  chosen[action] ? [chosen[action]] : KEY_ACTIONS[action].keys.filter((key) => !Object.values(chosen).includes(key));

/** @param {string} key */
export const keyLabel = (key) => (key === " " ? "Space" : key.toUpperCase());
