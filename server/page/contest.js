// The standings of a race or a duel.

/** @import { Standing, Standings } from "./protocol" */
/** @import { Room } from "./room.js" */
import { byId, make, setText } from "./dom.js";
import { progressEntry } from "./panels.js";
import { describeWinner, ordinal, placeOf, RACER_ENDINGS } from "./results.js";
import { count, isolated } from "./words.js";

let timer = 0;

/** @param {Room} room */
export function showContest(room) {
  const { standings } = room;
  byId("contest").hidden = !standings;
  if (!standings) return;
  setText("phase", describePhase(standings, room));
  const rival = standings.players.find(({ player }) => player === room.rival?.player);
  setText("rival", rival ? `${isolated(rival.name)}'s board` : "");
  byId("contest").classList.toggle("yours", standings.turn === room.you);
  byId("begin").hidden = !room.isHost || standings.phase !== "waiting";
  // Quick play begins by itself, but its host can still race alone.
  if (room.isQuick) byId("begin").hidden ||= room.mode === "duel" || standings.players.length > 1;
  setText("begin", room.isQuick ? "Race alone" : "Begin");
  byId("standings").replaceChildren(...standings.players.map((entrant) => entry(entrant, standings, room)));
  showTimeLeft(room);
}

/** @param {Room} room */
function showTimeLeft(room) {
  const left = Math.max(0, (room.limitAt ?? 0) - performance.now());
  const seconds = String(Math.ceil(left / 1000) || "");
  Object.assign(byId("countdown"), { hidden: room.standings?.phase !== "countdown", textContent: seconds });
  setText("time-left", seconds && `${seconds} s`);
  clearTimeout(timer);
  if (left > 0) timer = setTimeout(() => showTimeLeft(room), (left % 1000) + 1);
}

/**
 * @param {Standings} standings
 * @param {Room} room
 */
function describePhase(standings, room) {
  const { phase, winner, turn, next, players, ms_left } = standings;
  /** @param {number} wanted */
  const name = (wanted) => isolated(players.find(({ player }) => player === wanted)?.name ?? "Someone");
  if (phase === "over") return describeWinner(standings, room.you);
  if (phase === "waiting" && room.isQuick)
    return ms_left === undefined ? "Waiting for another player" : "Starting soon";
  if (phase === "waiting") return room.isHost ? "Ready when you begin" : "Waiting for the host to begin";
  if (phase === "countdown") return "Get ready";
  const rest = room.own.isOver ? "others are finishing" : "there is still time to finish";
  if (winner !== undefined) return `${winner === room.you ? "You" : name(winner)} won; ${rest}`;
  if (next === room.you) return "You play the winner";
  if (next !== undefined && !room.isWatching && !room.isCompeting(room.you)) return "You are in line to play";
  if (!players.some(({ player }) => player === room.you)) return "You are watching this game";
  if (turn !== undefined) return turn === room.you ? "Your turn" : `${name(turn)}'s turn`;
  return "The race is on";
}

/**
 * @param {Standing} entrant
 * @param {Standings} standings
 * @param {Room} room
 */
function entry({ player, name, score, status, wins, assisted, time_ms, cells }, standings, room) {
  const { goal, turn, phase } = standings;
  const final = placeOf(standings, player);
  const hasForfeited = final?.ending === "forfeit" && final.outcome === "lost";
  const progress =
    room.mode === "duel"
      ? count(score, "mine") + (final ? "" : `, ${goal} to win`)
      : `${Math.floor((100 * score) / goal)}%`;
  const parts = [
    final && ordinal(final.place),
    time_ms === undefined ? phase !== "waiting" && progress : `${(time_ms / 1000).toFixed(1)} s`,
    room.mode === "race" && status === "lost" && (final ? RACER_ENDINGS[final.ending] : "out"),
    room.mode === "duel" && hasForfeited && RACER_ENDINGS.forfeit,
    assisted && "took a hint",
    wins > 0 && count(wins, "win"),
  ];
  const detail = make("span", "quiet", parts.filter(Boolean).join(", "));
  const isShown = String(room.rival?.player === player);
  if (cells) detail.append(Object.assign(make("button", "link", "Board"), { value: player, ariaPressed: isShown }));
  const item = progressEntry(name, detail, score / goal, room.colourOf(player));
  item.classList.toggle("turn", turn === player);
  return item;
}
