/** @import { BoardResult } from "../protocol" */
import { h } from "../lib/dom.js";
import { figuresOf } from "../text/results.js";

/** A finished board's figures. @param {BoardResult} result */
export const figuresView = (result) =>
  h(
    "dl#figures",
    {},
    figuresOf(result).map(({ name, value, meaning }) =>
      h("div", { title: meaning }, h("dt", {}, name), h("dd", {}, value)),
    ),
  );
