// The choice of a board, on the first page and in the new-game dialog.

/** @import { BoardSpec, GivenLayout, Start } from "./protocol" */
import { byId, find } from "./dom.js";
import { readLayout } from "./layout.js";

/** Only to show which choice a game was made with: rows, columns and mines. */
const PRESETS = new Map([
  ["9,9,10", "beginner"],
  ["16,16,40", "intermediate"],
  ["16,30,99", "expert"],
]);

export class Picker {
  /** The user has changed the board. */
  isChosen = false;
  #element;
  /** From a file, until another board is chosen. @type {GivenLayout | undefined} */
  #layout;

  /** @param {string} id The element to fill. */
  constructor(id) {
    this.#element = byId(id);
    this.#element.append(find("#board-picker", HTMLTemplateElement).content.cloneNode(true));
    this.#element.addEventListener("change", ({ target }) => {
      this.isChosen = true;
      this.#showCustom();
      void this.#takeFile(target === this.#input("layout") ? this.#input("layout").files?.[0] : undefined);
    });
  }

  /** @param {File} [file] */
  async #takeFile(file) {
    const input = this.#input("layout");
    const read = file && (await readLayout(file).catch((/** @type {Error} */ error) => error));
    this.#layout = read instanceof Error ? undefined : read;
    find(".file span", HTMLElement, this.#element).textContent = file?.name ?? "Load a board…";
    input.value = "";
    input.setCustomValidity(read instanceof Error ? read.message : "");
    input.reportValidity();
  }

  get #start() {
    return find("select", HTMLSelectElement, this.#element);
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
    if (this.#layout) return this.#layout;
    const start = /** @type {Start} */ (this.#start.value) || undefined;
    const preset = this.#input("preset", ":checked").value;
    const [rows, cols, mines] = ["rows", "cols", "mines"].map((name) => this.#input(name).valueAsNumber);
    return preset === "custom" ? { rows, cols, mines, start } : { preset, start };
  }

  /** @param {{ rows: number, cols: number, mines: number, start?: Start }} game */
  show({ rows, cols, mines, start }) {
    this.#input("preset", `[value="${PRESETS.get(String([rows, cols, mines])) ?? "custom"}"]`).checked = true;
    for (const [name, value] of Object.entries({ rows, cols, mines })) this.#input(name).valueAsNumber = value;
    this.#start.value = start ?? "";
    void this.#takeFile();
    this.#showCustom();
  }
}
