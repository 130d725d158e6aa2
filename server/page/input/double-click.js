// A click often changes the screen, so the second half of a double click lands on something that the
// player never aimed at. These guards drop it.

/** @import { At } from "../protocol" */
/** @import { Move } from "../actions/moves.js" */
import { play } from "../actions/moves.js";

const DOUBLE_CLICK_MS = 500;
const DOUBLE_CLICK_PX = 24;
const CONTROLS = "button, a, summary, label:not(.field), input[type=checkbox], input[type=radio]";

/** @type {MouseEvent | undefined} */
let lastClickOnControl;
let lastReveal = { cell: "", timeStamp: 0 };

/** Makes every control act once for a double click, unless its class is `repeats`. */
export function guardControls() {
  /** @param {MouseEvent} event */
  function guard(event) {
    const control = event.target instanceof Element ? event.target.closest(CONTROLS) : null;
    // A click that a key made has no count.
    if (!control || event.detail === 0) return;
    if (event.detail > 1 && !control.classList.contains("repeats")) {
      event.preventDefault();
      event.stopPropagation();
    }
    lastClickOnControl = event;
  }
  addEventListener("click", guard, { capture: true });
}

/** Whether a press on the board completes a double click that began on a control. @param {MouseEvent} press */
export function followsClickOnControl(press) {
  if (!lastClickOnControl) return false;
  const { timeStamp, screenX, screenY } = lastClickOnControl;
  const distance = Math.hypot(press.screenX - screenX, press.screenY - screenY);
  return press.timeStamp - timeStamp < DOUBLE_CLICK_MS && distance < DOUBLE_CLICK_PX;
}

/**
 * Makes the move of a click or a tap. A double click on a closed cell is meant to open it, and not also to
 * chord the number that appears.
 * @param {Move} move
 * @param {At} at
 * @param {MouseEvent} press
 */
export function playOnce(move, at, { timeStamp }) {
  if (String(at) === lastReveal.cell && timeStamp - lastReveal.timeStamp < DOUBLE_CLICK_MS && move === "chord") return;
  if (move === "reveal") lastReveal = { cell: String(at), timeStamp };
  play(move, at);
}
