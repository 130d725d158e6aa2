// The choice of a board, on the first page and in the new-game dialog.

/** @import { BoardSpec } from "./protocol" */
/** @import { Game } from "./room.js" */
import { byId, find } from "./dom.js";

/** Only to show which choice a game was made with: rows, columns and mines. */
const PRESETS = new Map([
  ["9,9,10", "beginner"],
  ["16,16,40", "intermediate"],
  ["16,30,99", "expert"],
]);

export class Picker {
  #element;

  /** @param {string} id The element to fill. */
  constructor(id) {
    this.#element = byId(id);
    this.#element.append(find("#board-picker", HTMLTemplateElement).content.cloneNode(true));
    this.#element.addEventListener("change", () => this.#showCustom());
  }

  /** @param {string} name */
  #input(name, condition = "") {
    return find(`[name="${name}"]${condition}`, HTMLInputElement, this.#element);
  }

  #showCustom() {
    this.#input("mines").max = String(this.#input("rows").valueAsNumber * this.#input("cols").valueAsNumber - 1);
    find(".custom", HTMLFieldSetElement, this.#element).disabled = this.#input("preset", ":checked").value !== "custom";
  }

  /** @returns {BoardSpec} */
  get board() {
    const start = this.#input("opening").checked ? "opening" : "safe";
    const preset = this.#input("preset", ":checked").value;
    const [rows, cols, mines] = ["rows", "cols", "mines"].map((name) => this.#input(name).valueAsNumber);
    return preset === "custom" ? { rows, cols, mines, start } : { preset, start };
  }

  /** @param {Game} game */
  show({ rows, cols, mines, start }) {
    this.#input("preset", `[value="${PRESETS.get(String([rows, cols, mines])) ?? "custom"}"]`).checked = true;
    for (const [name, value] of Object.entries({ rows, cols, mines })) this.#input(name).valueAsNumber = value;
    this.#input("opening").checked = start !== "safe";
    this.#showCustom();
  }
}
