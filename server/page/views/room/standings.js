// The standings of a race or a duel.

/** @import { Standing, Standings } from "../../protocol" */
/** @import { Child } from "../../lib/dom.js" */
/** @import { Visit } from "../../state/store.js" */
import { colourOf, teamColour } from "../../board/palette.js";
import { h } from "../../lib/dom.js";
import { hasPlayer, sidesOf } from "../../model/sides.js";
import { change } from "../../state/store.js";
import { ordinal, placeOf, RACER_ENDINGS } from "../../text/results.js";
import { RULES, TEAM_RULES } from "../../text/status.js";
import { count, MODES, namesOf, progress, seconds, sideName, teamName } from "../../text/words.js";
import { button, tint } from "../controls.js";

/** @param {Visit} visit */
export function standingsCard(visit) {
  const { room } = visit.client;
  const { standings, mode, isOver } = room;
  // Until a race between teams starts, the teams' own card lists the players.
  const isListed = standings && standings.players.length > 0 && !(room.teams && standings.phase === "waiting");
  if (!isListed && standings?.phase !== "waiting") return undefined;
  const isOnlooker = mode === "race" && standings.phase === "running" && !room.isCompeting(room.you) && !room.seesWall;
  const needsRules = mode === "duel" ? !isOver : standings.phase === "waiting";
  return h(
    "section#contest.card",
    {},
    h("h2", {}, MODES[mode].name),
    isOnlooker && h("p.quiet", {}, "The racers' boards stay hidden until the race is over."),
    needsRules && h("p#rules.quiet", {}, room.teams ? TEAM_RULES : RULES[mode]),
    isListed &&
      h(
        "ol#standings.bars",
        {},
        sidesOf(standings.players).map((side) => entry(side, standings, visit)),
      ),
  );
}

/**
 * A name above a bar.
 * @param {{ player: number, name: string, members?: string }} who
 * @param {number | undefined} colour
 * @param {number} part From 0 to 1.
 * @param {Child[]} details
 */
export const progressEntry = ({ player, name, members }, colour, part, ...details) =>
  h(
    "li",
    { key: player, vars: { ...tint(colour), share: `${100 * part}%` } },
    h("bdi", {}, name),
    h("span.quiet", {}, details),
    members && h("span.quiet.members", { title: members }, members),
  );

/**
 * @param {Standing[]} side
 * @param {Standings} standings
 * @param {Visit} visit
 */
function entry(side, standings, visit) {
  const { room } = visit.client;
  const [first] = side;
  const { player, team, score, status, wins, assisted, time_ms, cells } = first;
  const final = placeOf(standings, player);
  const soFar = room.mode === "duel" ? count(score, "mine") : progress(score / standings.goal);
  const facts = [
    hasPlayer(side, room.you) && (team ? "yours" : "you"),
    final && ordinal(final.place),
    time_ms == null ? standings.phase !== "waiting" && soFar : seconds(time_ms, 1),
    room.mode === "race" && status === "lost" && (final ? RACER_ENDINGS[final.ending] : "out"),
    room.mode === "duel" && final?.ending === "forfeit" && final.outcome === "lost" && RACER_ENDINGS.forfeit,
    assisted && "took a hint",
    wins > 0 && !team && !room.table && count(wins, "win"),
  ];
  const isShown = visit.rival?.player === player;
  const toggle = () =>
    change(visit, { rival: isShown ? undefined : { player, name: sideName(side), game: room.boardOf(first) } });
  const showBoard = cells && !room.seesWall && button(".link", isShown ? "Hide board" : "Show board", toggle);
  return progressEntry(
    team ? { player, name: teamName(team), members: namesOf(side) } : first,
    team ? teamColour(team) : colourOf(room, player),
    score / standings.goal,
    facts.filter(Boolean).join(", "),
    showBoard,
  );
}
