// The player's settings. Each takes effect at once.

/** @import { KeyAction } from "../../state/keys.js" */
/** @import { Preferences } from "../../state/preferences.js" */
/** @import { SettingsDialog } from "../../state/store.js" */
import { chooseKey, prefer } from "../../actions/settings.js";
import { h } from "../../lib/dom.js";
import { characterOf, KEY_ACTION_NAMES, KEY_ACTIONS } from "../../state/keys.js";
import { change, state } from "../../state/store.js";
import { PRESET_CHOICES } from "../board-picker.js";
import { button, checkbox, labelled, menu, nameField } from "../controls.js";
import { dialogFrame } from "./frame.js";
import { keyCaps } from "./help.js";
import { identitySection } from "./identity.js";

/** @type {[Preferences["theme"], string][]} */
const THEMES = [
  ["auto", "Automatic"],
  ["light", "Light"],
  ["dark", "Dark"],
];
/** @type {[Preferences["chordStyle"], string][]} */
const CHORD_STYLES = [
  ["click", "Click or tap the number"],
  ["separate", "Only middle click, both buttons or the key"],
];

/** @param {SettingsDialog} dialog */
export function settingsDialog(dialog) {
  const { theme, board, chordStyle, questionMarks, movesWithLetters } = state.preferences;
  const boards = menu("#default-board", board, PRESET_CHOICES, (it) => prefer({ board: it }));
  return dialogFrame({
    title: "Settings",
    body: [
      labelled("Your name", nameField("settings-name")),
      h(
        "div.row.fields",
        {},
        labelled(
          "Theme",
          menu("#theme", theme, THEMES, (it) => prefer({ theme: it })),
        ),
        labelled("Default board", boards),
      ),
      labelled(
        "To open the cells around a number (chord)",
        menu("#chord-style", chordStyle, CHORD_STYLES, (it) => prefer({ chordStyle: it })),
      ),
      checkbox("question-marks", "Marking a flag again makes it a question mark", questionMarks, (it) =>
        prefer({ questionMarks: it }),
      ),
      h(
        "details#keys",
        {},
        h("summary", {}, "Keys"),
        checkbox("letter-moves", "I move with letter keys, so don't take them for chat", movesWithLetters, (it) =>
          prefer({ movesWithLetters: it }),
        ),
        h("p.quiet", {}, "Click a key, and then press the one that you want. The arrow keys and Enter always work."),
        h(
          "ul.keys",
          {},
          KEY_ACTION_NAMES.map((action) => keyEntry(action, dialog)),
        ),
        button("#reset-keys.link", "Reset all keys", () => prefer({ keys: {} })),
      ),
      identitySection(dialog),
    ],
  });
}

/**
 * @param {KeyAction} action
 * @param {SettingsDialog} dialog
 */
function keyEntry(action, dialog) {
  const isAwaited = dialog.awaitsKeyFor === action;
  const stopWaiting = () => dialog.awaitsKeyFor === action && change(dialog, { awaitsKeyFor: undefined });
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const key = characterOf(event);
    if (dialog.awaitsKeyFor !== action || !(key || event.key === "Escape")) return;
    event.preventDefault();
    if (key) chooseKey(action, key);
    stopWaiting();
  }
  /** Safari doesn't focus a button that is clicked. @param {{ currentTarget: HTMLElement }} event */
  function onclick({ currentTarget }) {
    currentTarget.focus();
    change(dialog, { awaitsKeyFor: action });
  }
  const caps = keyCaps(action);
  const label = isAwaited ? "Press a key" : caps.length > 0 ? caps : "None";
  const key = h(`button#key-${action}`, { type: "button", onclick, onkeydown, onblur: stopWaiting }, label);
  return h("li", {}, key, KEY_ACTIONS[action].label);
}
