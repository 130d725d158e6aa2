// The links to the tables of the tournaments that this browser has been in.

/** @import { PastTable } from "../../state/past-tables.js" */
import { h } from "../../lib/dom.js";
import { pastTables } from "../../state/past-tables.js";
import { describeRules } from "../../text/words.js";
import { link } from "../controls.js";

export function pastTablesView() {
  const entries = pastTables().map(entry);
  return (
    entries.length > 0 &&
    h("details#past-tables.card.list", {}, h("summary", {}, "Your tournaments"), h("ol", {}, entries))
  );
}

/** @param {PastTable} table */
function entry({ tournament, mode, rounds, room, seenAt }) {
  const when = new Date(seenAt).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const title = h("span", {}, describeRules({ mode, rounds, lives: 1 }));
  return h(
    "li",
    { key: tournament },
    h("div", {}, title, h("span.quiet", {}, `${when} · room ${room}`)),
    link("", { screen: "table", id: tournament }, "Table"),
  );
}
