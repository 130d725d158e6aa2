// The card that says how a room's tournament stands.

/** @import { Visit } from "../../state/store.js" */
import { openDialog } from "../../actions/dialogs.js";
import { askToGoOn } from "../../actions/hosting.js";
import { h } from "../../lib/dom.js";
import { describeOwnRound, describeOwnStanding, describeScoring } from "../../text/tournament.js";
import { button } from "../controls.js";
import { podium } from "../tournament/podium.js";
import { shortTable } from "../tournament/table.js";

/** @param {Visit} visit */
export function tournamentCard(visit) {
  const { room } = visit.client;
  const { table } = room;
  if (!table) return undefined;
  const hasStarted = table.played.length > 0;
  const mayEndRound = room.mayEndRound && table.played.at(-1)?.over === false;
  return h(
    "section#tournament.card",
    {},
    h(
      "div.row.spaced",
      {},
      h("h2#round", {}, table.finished ? "Final table" : `Round ${room.round} of ${table.rounds}`),
      hasStarted && button("#open-table.link", "Full table…", () => openDialog({ kind: "table" })),
    ),
    table.finished && !room.seesWall && podium(table),
    h("p#own-round", {}, describeOwnRound(room)),
    h("p#own-standing", {}, describeOwnStanding(room)),
    hasStarted ? shortTable(table, room.you) : h("p#scoring-rules.quiet", {}, describeScoring(table)),
    mayEndRound && button("#end-round", "End the round…", () => askToGoOn(visit)),
  );
}
