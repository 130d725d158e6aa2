// A short message over the board.

import { byId } from "./dom.js";

const SHOWN_MS = 3500;
let timer = 0;

/** @param {string} text */
export function notify(text) {
  const notice = Object.assign(byId("notice"), { textContent: text, hidden: false });
  clearTimeout(timer);
  timer = setTimeout(() => {
    notice.hidden = true;
  }, SHOWN_MS);
}
