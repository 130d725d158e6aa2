// A tournament's table: in short beside a room's board, and in full with every round.

/** @import { RoundResult, Table, TableRow } from "../../protocol" */
/** @import { Child, View } from "../../lib/dom.js" */
import { linkToShare } from "../../actions/sharing.js";
import { h } from "../../lib/dom.js";
import { addressOf } from "../../net/http.js";
import { describeRoundResult, describeScoring, describeStage } from "../../text/tournament.js";
import { distinctName, seconds } from "../../text/words.js";
import { newTabLink } from "../controls.js";
import { copyBox } from "../copy-box.js";

/** @typedef {{ heading: Child, cell: (row: TableRow) => Child | Child[], className?: string }} Column */

/** @type {Column} */
const POINTS = { heading: "Points", cell: ({ points }) => `${points}`, className: "points" };
/** @type {Column[]} */
const RACE_TIE_BREAKS = [
  { heading: "Cleared", cell: ({ cleared }) => `${cleared ?? 0}` },
  { heading: "Time", cell: ({ time_ms, cleared }) => (cleared ? seconds(time_ms ?? 0) : "–") },
];
/** @type {Column[]} */
const DUEL_TIE_BREAKS = [
  { heading: "Opponents' points", cell: ({ opponents_points }) => `${opponents_points ?? 0}` },
  { heading: "Mines found", cell: ({ mines_found }) => `${mines_found ?? 0}` },
];

/**
 * Describes each table only once, since a room is drawn on every move of the mouse and a table has 200 rows.
 * @param {(table: Table, you?: number) => View} describe
 */
function once(describe) {
  /** @type {WeakMap<Table, View>} */
  const views = new WeakMap();
  /** @type {typeof describe} */
  return (table, you) => {
    const view = views.get(table) ?? describe(table, you);
    views.set(table, view);
    return view;
  };
}

/**
 * @param {string} id
 * @param {Table} table
 * @param {Column[]} columns
 * @param {number} [you]
 */
function tableOf(id, table, columns, you) {
  const headings = [
    h("th", { scope: "col", ariaLabel: "Place" }, "#"),
    h("th.player", { scope: "col" }, "Player"),
    ...columns.map(({ heading, className = "" }) => h("th", { scope: "col", className }, heading)),
  ];
  const rows = table.rows.map((row) =>
    h(
      row.player === you ? "tr.yours" : "tr",
      { key: row.player },
      h("td", {}, `${row.place}`),
      h(
        "th.player",
        { scope: "row" },
        h("div", {}, h("bdi", {}, distinctName(row, table.rows)), row.player === you && h("mark", {}, "You")),
      ),
      columns.map(({ cell, className = "" }) => h("td", { className }, cell(row))),
    ),
  );
  // A box that scrolls needs the focus for the keys to scroll it.
  const box = { tabIndex: 0, role: "region", ariaLabel: "The tournament's table" };
  return h(`div#${id}.table-box`, box, h("table", {}, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, rows)));
}

export const shortTable = once((table, you) => {
  const latest = table.played.length - 1;
  /** @param {TableRow} row */
  function cell({ results: { [latest]: result } }) {
    if (!result) return "–";
    if (result.bye) return "bye";
    return result.outcome ? `+${result.points}` : "…";
  }
  return tableOf("short-table", table, [{ heading: `Round ${latest + 1}`, cell, className: "latest" }, POINTS], you);
});

const longTable = once((table, you) => {
  /** @type {Column[]} */
  const rounds = table.played.map(({ match, over }, index) => ({
    heading: match
      ? newTabLink(".round-link", { screen: "race", id: match }, `Round ${index + 1} ▸`)
      : `Round ${index + 1}`,
    cell: ({ results }) => roundCell(results[index], table, over),
    className: "round",
  }));
  return tableOf(
    "full-table",
    table,
    [POINTS, ...(table.mode === "duel" ? DUEL_TIE_BREAKS : RACE_TIE_BREAKS), ...rounds],
    you,
  );
});

/**
 * @param {RoundResult | null | undefined} result
 * @param {Table} table
 * @param {boolean} isOver The server may hold a recording back until its round is over.
 */
function roundCell(result, table, isOver) {
  if (!result) return "–";
  const { recording, outcome, points } = result;
  const about = describeRoundResult(result, table);
  return [
    h("b", {}, outcome ? `${points}` : "…"),
    recording && isOver ? newTabLink("", { screen: "recording", recording }, `${about} ▸`) : h("span", {}, about),
  ];
}

/**
 * The table with its rules, its link and its files.
 * @param {Table} table
 * @param {number} [you]
 * @returns {Child[]}
 */
export function fullTable(table, you) {
  const { tournament, stored, played } = table;
  /** @type {(label: string, path: string) => Child} */
  const file = (label, path) =>
    h(
      `a#export-${label.toLowerCase()}.button`,
      { href: addressOf(`v1/tournaments/${path}`), download: `tournament.${label.toLowerCase()}` },
      `Save as ${label}`,
    );
  return [
    h("h3#stage-of-table", {}, describeStage(table)),
    played.length > 0 && longTable(table, you),
    h("p#scoring.quiet", {}, describeScoring(table)),
    stored &&
      played.length > 0 &&
      h(
        "div.exports",
        {},
        copyBox("table-link", "The table's link", linkToShare({ screen: "table", id: tournament }).href),
        file("CSV", `${tournament}.csv`),
        file("JSON", tournament),
      ),
  ];
}
