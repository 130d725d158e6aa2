// The choice of a mode, lives, teams and rounds, on the home page and in the New game dialog.

/** @import { RulesChoice } from "../model/rules-choice.js" */
import { h } from "../lib/dom.js";
import { MOST_ROUNDS, MOST_TEAMS } from "../model/rules-choice.js";
import { count, MODE_NAMES, MODES } from "../text/words.js";
import { labelled, menu, textField, tile } from "./controls.js";

/** @typedef {(fields: Partial<RulesChoice>) => void} Choose */

/**
 * @param {number} least
 * @param {number} most
 * @param {string} noun
 * @returns {[string, string][]}
 */
const counts = (least, most, noun) =>
  Array.from({ length: most - least + 1 }, (_, index) => [`${least + index}`, count(least + index, noun)]);

/**
 * @param {RulesChoice} choice
 * @param {Choose} choose
 */
export const modeTiles = (choice, choose) =>
  h(
    "fieldset.tiles.modes",
    {},
    h("legend", {}, "Mode"),
    MODE_NAMES.map((mode) =>
      tile({ name: "mode", value: mode, checked: choice.mode === mode }, MODES[mode].name, MODES[mode].summary, () =>
        choose({ mode }),
      ),
    ),
  );

/**
 * @param {RulesChoice} choice
 * @param {Choose} choose
 */
export const livesField = ({ mode, lives }, choose) =>
  mode !== "duel" &&
  labelled(
    "Lives",
    textField("#lives-field", lives, (text) => choose({ lives: text }), { inputMode: "numeric" }),
  );

/**
 * @param {RulesChoice} choice
 * @param {Choose} choose
 * @param {{ canGoOn: boolean }} tournament Whether there is one under way to go on with.
 */
export function contestFields({ mode, teams, rounds }, choose, { canGoOn }) {
  /** @type {[string, string][]} */
  const teamChoices = [["0", "None"], ...counts(2, MOST_TEAMS, "team")];
  /** @type {[string, string][]} */
  const roundChoices = [["0", "None"], ...counts(1, MOST_ROUNDS, "round")];
  if (canGoOn) roundChoices.unshift(["", "Continue this one"]);
  return (
    mode !== "coop" &&
    h(
      "div.row.fields",
      {},
      mode === "race" &&
        labelled(
          "Teams",
          menu("#teams-field", teams, teamChoices, (it) => choose({ teams: it })),
        ),
      labelled(
        "Tournament",
        menu("#rounds-field", rounds, roundChoices, (it) => choose({ rounds: it })),
      ),
    )
  );
}
