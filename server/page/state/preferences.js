// The player's settings, which the browser keeps between visits.

/** @import { Preset } from "../protocol" */
import { ifStorageWorks } from "../lib/storage.js";

const MANNERS = ["Brave", "Calm", "Clever", "Keen", "Lucky", "Quick", "Steady", "Wary"];
const ANIMALS = ["Badger", "Ferret", "Heron", "Lynx", "Marten", "Mole", "Otter", "Wren"];

/**
 * @typedef {object} Preferences
 * @property {string} name
 * @property {boolean} questionMarks
 * @property {"click" | "separate"} chordStyle Whether opening a number chords it.
 * @property {boolean} movesWithLetters A run of letters is moves, and not a message for the chat.
 * @property {"auto" | "light" | "dark"} theme
 * @property {Preset} board
 * @property {Record<string, string>} keys The key for each action that the player has given another one.
 */

/** @type {Omit<Preferences, "name">} */
const DEFAULTS = {
  questionMarks: true,
  chordStyle: "click",
  movesWithLetters: false,
  theme: "auto",
  board: "beginner",
  keys: {},
};

/** @param {string[]} words */
const pick = (words) => words[Math.floor(Math.random() * words.length)];

/** @returns {Preferences} */
export function loadPreferences() {
  const saved = ifStorageWorks(() => JSON.parse(localStorage.getItem("preferences") ?? "{}"));
  const name = ifStorageWorks(() => localStorage.getItem("name")) || `${pick(MANNERS)} ${pick(ANIMALS)}`;
  // A made-up name is kept too, so that friends recognise it next time.
  return savePreferences({ ...DEFAULTS, ...saved, name });
}

/** @param {Preferences} preferences */
export function savePreferences(preferences) {
  const { name, ...others } = preferences;
  ifStorageWorks(() => {
    localStorage.setItem("name", name);
    localStorage.setItem("preferences", JSON.stringify(others));
  });
  return preferences;
}
