// The standings of a race or a duel.

/** @import { Standing, Standings } from "../../protocol" */
/** @import { Child } from "../../lib/dom.js" */
/** @import { Visit } from "../../state/store.js" */
import { colourOf } from "../../board/palette.js";
import { h } from "../../lib/dom.js";
import { change } from "../../state/store.js";
import { ordinal, placeOf, RACER_ENDINGS } from "../../text/results.js";
import { RULES } from "../../text/status.js";
import { count, MODES, seconds } from "../../text/words.js";
import { button, tint } from "../controls.js";

/** @param {Visit} visit */
export function standingsCard(visit) {
  const { room } = visit.client;
  const { standings, mode, isOver } = room;
  if (!standings) return undefined;
  const isOnlooker = mode === "race" && standings.phase === "running" && !room.isCompeting(room.you);
  const needsRules = mode === "duel" ? !isOver : standings.phase === "waiting";
  return h(
    "section#contest.card",
    {},
    h("h2", {}, MODES[mode].name),
    isOnlooker && h("p.quiet", {}, "The racers' boards stay hidden until the race is over."),
    needsRules && h("p#rules.quiet", {}, RULES[mode]),
    h(
      "ol#standings.bars",
      {},
      standings.players.map((entrant) => entry(entrant, standings, visit)),
    ),
  );
}

/**
 * A name above a bar.
 * @param {{ player: number, name: string }} who
 * @param {number | undefined} colour
 * @param {number} part From 0 to 1.
 * @param {Child[]} details
 */
export const progressEntry = ({ player, name }, colour, part, ...details) =>
  h(
    "li",
    { key: player, vars: { ...tint(colour), share: `${100 * part}%` } },
    h("bdi", {}, name),
    h("span.quiet", {}, details),
  );

/**
 * @param {Standing} entrant
 * @param {Standings} standings
 * @param {Visit} visit
 */
function entry(entrant, standings, visit) {
  const { room } = visit.client;
  const { player, score, status, wins, assisted, time_ms, cells } = entrant;
  const final = placeOf(standings, player);
  const progress = room.mode === "duel" ? count(score, "mine") : `${Math.floor((100 * score) / standings.goal)}%`;
  const facts = [
    player === room.you && "you",
    final && ordinal(final.place),
    time_ms == null ? standings.phase !== "waiting" && progress : seconds(time_ms, 1),
    room.mode === "race" && status === "lost" && (final ? RACER_ENDINGS[final.ending] : "out"),
    room.mode === "duel" && final?.ending === "forfeit" && final.outcome === "lost" && RACER_ENDINGS.forfeit,
    assisted && "took a hint",
    wins > 0 && count(wins, "win"),
  ];
  const isShown = visit.rival?.player === player;
  const toggle = () => change(visit, { rival: isShown ? undefined : { player, game: room.boardOf(entrant) } });
  const showBoard = cells && button(".link", isShown ? "Hide board" : "Show board", toggle);
  return progressEntry(
    entrant,
    colourOf(room, player),
    score / standings.goal,
    facts.filter(Boolean).join(", "),
    showBoard,
  );
}
