// The panels that say how a room's match stands.

/** @import { Visit } from "../../state/store.js" */
import { h } from "../../lib/dom.js";
import { WALL_NOTICE } from "../../text/events.js";
import { DAILY_RULES, describeDay } from "../../text/progress.js";
import { resultCard } from "./result.js";
import { standingsCard } from "./standings.js";
import { teamsCard } from "./teams.js";
import { tournamentCard } from "./tournament.js";

/** @param {Visit} visit */
export function matchPanels(visit) {
  const { room, shown } = visit.client;
  const { daily, isOver } = room.game;
  if (daily) return [isOver ? resultCard(visit) : dailyCard(daily)];
  // What the room knows is about the old game while a restart into another mode waits for its answer.
  if (shown.mode !== room.mode) return [];
  const isAboutToBeSeen = room.settings.wall && room.standings?.phase === "waiting";
  const game = [
    isAboutToBeSeen && h("p#wall-notice.card", {}, `The wall is on. ${WALL_NOTICE}`),
    resultCard(visit),
    standingsCard(visit),
    teamsCard(visit),
  ];
  // Between rounds, the table is what everyone looks for.
  return room.isOver ? [tournamentCard(visit), ...game] : [...game, tournamentCard(visit)];
}

/** @param {string} day */
const dailyCard = (day) =>
  h(
    "section#daily-rules.card",
    {},
    h("h2", {}, describeDay(day)),
    h("p", {}, DAILY_RULES),
    h("p.quiet", {}, "If you leave, the clock runs on, and you can come back to finish."),
  );
