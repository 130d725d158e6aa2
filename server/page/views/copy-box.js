import { copy } from "../actions/sharing.js";
import { h } from "../lib/dom.js";
import { state } from "../state/store.js";
import { button } from "./controls.js";

/**
 * A link or a few lines of text, with a button that copies them.
 * @param {string} id
 * @param {string} label
 * @param {string} text
 */
export function copyBox(id, label, text) {
  const props = { value: text, readOnly: true, ariaLabel: label };
  const outcome = h("p.quiet", { role: "status" }, state.copied?.id === id && state.copied.outcome);
  const copyButton = (/** @type {string} */ name) => button(`#copy-${id}`, name, () => copy(id));
  const rows = text.split("\n").length;
  return rows > 1
    ? h(
        "div.copy-box",
        {},
        h(`textarea#${id}`, { ...props, rows }),
        h("div.row", {}, copyButton("Copy the result"), outcome),
      )
    : h("div.copy-box", {}, h("div.row", {}, h(`input#${id}`, props), copyButton("Copy")), outcome);
}
