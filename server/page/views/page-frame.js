// What the screens without a board share.

/** @import { Child } from "../lib/dom.js" */
import { h } from "../lib/dom.js";
import { brand, nameField, settingsButton } from "./controls.js";

/**
 * @param {string} id
 * @param {(Child | Child[])[]} children
 */
export const pageFrame = (id, ...children) =>
  h(
    `div#${id}.page`,
    {},
    h("header", {}, brand(), h("label.name", {}, h("span", {}, "Playing as"), nameField("name")), settingsButton()),
    h("main", {}, ...children),
  );

/** Large figures, each under its name. @param {[name: string, value: string, note?: string][]} figures */
export const keyFigures = (figures) =>
  h(
    "dl.key-figures",
    {},
    figures.map(([name, value, note]) =>
      h("div", {}, h("dt", {}, name), h("dd", {}, value), note && h("dd.quiet", {}, note)),
    ),
  );

/**
 * A table whose rows each start with their heading.
 * @param {string} selector
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export const figuresTable = (selector, headings, rows) =>
  h(
    `table${selector}.numbers`,
    {},
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        headings.map((heading) => h("th", { scope: "col" }, heading)),
      ),
    ),
    h(
      "tbody",
      {},
      rows.map(([first, ...cells]) =>
        h(
          "tr",
          {},
          h("th", { scope: "row" }, first),
          cells.map((cell) => h("td", {}, cell)),
        ),
      ),
    ),
  );
