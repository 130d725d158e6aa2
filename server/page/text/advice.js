// The solver's hints and verdicts, in words.

/** @import { Gamble, Hint } from "../protocol" */
import { describeCell } from "./words.js";

/** A chance as a percentage, which is never rounded to 0% or 100%. @param {number} chance */
const percent = (chance) => `${Math.min(99.9, Math.max(0.1, 100 * chance)).toFixed(1)}%`;

/**
 * @param {Hint} hint
 * @param {boolean} isFlagged Whether the hint's cell has a flag.
 */
export function describeHint({ at, risk, numbers = [], mines = [], needs_total }, isFlagged) {
  const cell = describeCell(at);
  if (risk > 0) {
    const flag = isFlagged ? " Take the flag off to open it." : "";
    return `No cell is certain to be safe. The best guess is ${cell}, with a ${percent(risk)} chance of a mine.${flag}`;
  }
  const safe = isFlagged ? `The flag on ${cell} is wrong: that cell is safe.` : `The cell at ${cell} is safe.`;
  if (numbers.length === 0)
    return `${safe} ${needs_total ? "All the remaining mines must be elsewhere." : "Start there."}`;
  const outlined = numbers.length > 1 ? `the ${numbers.length} outlined numbers` : "the outlined number";
  const found = mines.length > 0 ? ` ${mines.length > 1 ? "The red cells are mines" : "The red cell is a mine"}.` : "";
  return `${safe} Look at ${outlined}${needs_total ? ", and at how many mines are left" : ""}.${found}`;
}

/** @param {Gamble} gamble */
export const isForcedGuess = ({ risk, safe }) => !safe && risk < 1;

/** @param {Gamble} gamble */
export function describeGamble(gamble) {
  const odds = gamble.risk === 1 ? "was certain to hit a mine" : `had a ${percent(gamble.risk)} chance of a mine`;
  if (isForcedGuess(gamble)) return `A forced guess: no cell was certain to be safe, and that move ${odds}.`;
  if (!gamble.safe) return `Avoidable: a guess was needed, but that move ${odds}.`;
  return `Avoidable: that move ${odds}, while ${describeCell(gamble.safe)} (marked ✓) was safe.`;
}
