// A tournament's table outside its room.

/** @import { Table } from "../../protocol" */
import { h } from "../../lib/dom.js";
import { count, MODES } from "../../text/words.js";
import { pageFrame } from "../page-frame.js";
import { podium } from "./podium.js";
import { fullTable } from "./table.js";

/** @param {Table} table */
export function tableView(table) {
  const about = [
    count(table.rows.length, "player"),
    count(table.rounds, "round"),
    !table.finished && "updates by itself",
  ];
  return pageFrame(
    "table",
    h(
      "div",
      {},
      h("h1", {}, `${MODES[table.mode].name} tournament`),
      h("p.quiet", {}, about.filter(Boolean).join(" · ")),
    ),
    table.finished && podium(table),
    h("section.card", {}, fullTable(table)),
  );
}
