// What every dialog has: a title, a body that scrolls, and buttons that stay in view.

/** @import { Child } from "../../lib/dom.js" */
import { closeDialog } from "../../actions/dialogs.js";
import { h } from "../../lib/dom.js";
import { state } from "../../state/store.js";
import { button, form } from "../controls.js";

/**
 * The focus starts on the title, so no key that was meant for something else presses a button.
 * @param {object} parts
 * @param {string} parts.title
 * @param {Child[]} parts.body
 * @param {{ label: string, act: () => void }} [parts.submit] Without `submit`, the dialog can only be closed.
 */
export function dialogFrame({ title, body, submit }) {
  const { dialog } = state;
  const onmount = (/** @type {HTMLDialogElement} */ element) => element.showModal();
  // A dialog's close event comes late, when another dialog may already have replaced it.
  const onclose = () => state.dialog === dialog && closeDialog();
  // Escape gives the keys back at once. A file chooser's own cancel event bubbles up to here too.
  const oncancel = (/** @type {Event} */ { target, currentTarget }) => target === currentTarget && closeDialog();
  const close = button(submit ? "#cancel" : "#close.primary", submit ? "Cancel" : "Close", closeDialog);
  return h(
    "dialog",
    { key: title, ariaLabel: title, onmount, oncancel, onclose },
    form(
      "",
      () => submit?.act(),
      h("h2", { tabIndex: -1, autofocus: true }, title),
      h("div.body", {}, body),
      h("div.row.end", {}, close, submit && h("button#confirm.primary", {}, submit.label)),
    ),
  );
}
