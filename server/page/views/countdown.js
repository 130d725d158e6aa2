// Times that count down on screen.

import { refresh } from "../state/store.js";

let timer = 0;

/**
 * The time that is left, rounded up to a second. Until it runs out, the page is drawn again every second.
 * @param {number} deadline
 */
export function msUntil(deadline) {
  const left = Math.max(0, deadline - Date.now());
  if (left > 0) {
    clearTimeout(timer);
    timer = setTimeout(refresh, (left % 1000) + 1);
  }
  return Math.ceil(left / 1000) * 1000;
}
