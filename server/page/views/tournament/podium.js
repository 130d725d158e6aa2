/** @import { Table } from "../../protocol" */
import { h } from "../../lib/dom.js";
import { ordinal } from "../../text/results.js";
import { count, distinctName, namesOf } from "../../text/words.js";

/** Teammates and others who tie share a step. */
const NAMES_ON_A_STEP = 4;

/** The three best places of a finished tournament. @param {Table} table */
export function podium({ rows }) {
  const places = [...new Set(rows.map(({ place }) => place))].slice(0, 3);
  const steps = places.map((place) => {
    const players = rows.filter((row) => row.place === place);
    const listed = players.slice(0, NAMES_ON_A_STEP).map((row) => ({ name: distinctName(row, rows) }));
    const unlisted = players.length - NAMES_ON_A_STEP;
    return h(
      "li",
      {},
      h("p", {}, namesOf(listed), unlisted > 0 && ` and ${unlisted} more`),
      h("div", {}, h("b", {}, ordinal(place)), count(players[0].points, "point")),
    );
  });
  return h("ol.podium", { ariaLabel: "The winners" }, steps);
}
