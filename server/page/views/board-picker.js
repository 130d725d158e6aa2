// The choice of a board, on the home page and in the New game dialog.

/** @import { Mode, Preset, Start } from "../protocol" */
/** @import { BoardChoice } from "../model/board-choice.js" */
/** @import { BoardForm } from "../state/store.js" */
import { h } from "../lib/dom.js";
import { readLayout } from "../model/layout-file.js";
import { PRESET_NAMES, PRESETS, shapeOf } from "../model/presets.js";
import { explain } from "../net/failure.js";
import { change } from "../state/store.js";
import { capitalised, describeShape } from "../text/words.js";
import { button, fileButton, labelled, menu, textField, tile } from "./controls.js";

/** @type {[Preset, string][]} */
export const PRESET_CHOICES = PRESET_NAMES.map((name) => [name, capitalised(name)]);

/** @type {[Start, string][]} */
export const START_RULES = [
  ["opening", "Opens an area"],
  ["no_guess", "Opens an area, no guessing needed"],
  ["safe", "Is only safe"],
];

/** What the server does if it isn't told. @type {Record<Mode, string>} */
const USUAL_STARTS = { coop: "opens an area", race: "no guessing if possible", duel: "is only safe" };

/**
 * @param {BoardForm} form
 * @param {BoardChoice} choice
 * @param {Mode} mode
 */
export function boardPicker(form, choice, mode) {
  /** @param {Partial<BoardChoice>} fields */
  const choose = (fields) => change(form, { choice: { ...(form.choice ?? choice), ...fields }, error: "" });
  /** @type {(kind: BoardChoice["kind"], title: string, detail: string) => ReturnType<typeof tile>} */
  const boardTile = (kind, title, detail) =>
    tile({ name: "board", value: kind, checked: choice.kind === kind }, title, detail, () => choose({ kind }));
  /** @type {(name: "rows" | "cols" | "mines", label: string) => ReturnType<typeof labelled>} */
  const numberField = (name, label) =>
    labelled(
      label,
      textField(`#${name}-field`, choice[name], (text) => choose({ [name]: text }), { inputMode: "numeric" }),
    );
  /** @param {File} file */
  const takeFile = (file) =>
    readLayout(file).then(
      (board) => choose({ kind: "file", file: { name: file.name, board } }),
      (error) => change(form, { error: explain(error) }),
    );
  const removeFile = () => choose({ file: undefined, kind: choice.kind === "file" ? "beginner" : choice.kind });
  /** @type {[Start | "", string][]} */
  const starts = [["", `Automatic: ${USUAL_STARTS[mode]}`], ...START_RULES];

  return h(
    "div.picker",
    {},
    h(
      "fieldset.tiles",
      {},
      h("legend", {}, "Board"),
      PRESET_CHOICES.map(([name, label]) => boardTile(name, label, describeShape(PRESETS[name]))),
      boardTile("custom", "Custom", "Any size"),
      choice.file && boardTile("file", choice.file.name, describeShape(shapeOf(choice.file.board))),
    ),
    choice.kind === "custom" &&
      h(
        "div.row.fields",
        {},
        numberField("rows", "Rows"),
        numberField("cols", "Columns"),
        numberField("mines", "Mines"),
      ),
    choice.kind !== "file" &&
      labelled(
        "First click",
        menu("#start-rule", choice.start, starts, (start) => choose({ start })),
      ),
    h(
      "p.row.spaced",
      {},
      fileButton("board-file", "Load a board from a file…", takeFile),
      choice.file && button("#remove-file.link", "Remove the file", removeFile),
    ),
  );
}
