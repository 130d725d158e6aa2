// How a room's match stands, in words.

/** @import { Mode, Standings } from "../protocol" */
/** @import { Game } from "../model/game.js" */
/** @import { Room } from "../model/room.js" */
/** @import { ShownBoard } from "../model/shown-board.js" */
import { describeWinner } from "./results.js";
import { describeBoard, describeGame, isolated, seconds } from "./words.js";

export const RULES = {
  coop: "Open every cell that has no mine. A number counts the mines in the eight cells around it. Everyone in the room plays the same board and shares its lives.",
  race: "Everyone gets their own copy of the same board. The first to open every cell that has no mine wins. A number counts the mines in the eight cells around it.",
  duel: "In a duel you want to find mines. Take turns to open a cell: a mine scores a point and you go again, while a safe cell ends your turn. The first to find more than half of the mines wins.",
};

/**
 * The line above the board. Its headline is the tab's title too.
 * @param {Room} room
 * @param {ShownBoard} shown
 * @returns {{ headline: string, detail: string }}
 */
export function describeStatus(room, { game, isPaused, mode }) {
  const { standings } = room;
  const about = describeSetting(game, mode);
  if (mode !== "coop" && (mode !== room.mode || !standings)) return { headline: "Starting a new game…", detail: about };
  if (standings && mode !== "coop")
    return { headline: describePhase(standings, room), detail: describeScore(standings, room) || about };
  if (isPaused) return { headline: "Paused", detail: about };
  if (game.isOver) {
    return {
      headline: game.status === "won" ? "Cleared!" : "Game lost",
      detail: `${seconds(game.elapsedMs)} · ${about}`,
    };
  }
  if (game.status === "playing") return { headline: room.isWatching ? "Watching" : "Game on", detail: about };
  const invitation = game.daily ? "Open the marked cell to start" : "Open a cell to start";
  return { headline: room.isWatching ? "Waiting for the first move" : invitation, detail: about };
}

/**
 * What is being played. The time to beat comes first, since a narrow screen cuts the line short.
 * @param {Game} game
 * @param {Mode} mode
 */
function describeSetting(game, mode) {
  const { daily, repeat, rows, cols, mines } = game;
  if (daily) return `Daily board · ${describeBoard(game)}`;
  const about = describeGame({ mode, rows, cols, mines });
  if (!repeat) return about;
  if (repeat.time_ms == null || game.isOver) return `Repeated board · ${about}`;
  return `To beat: ${seconds(repeat.time_ms)}${repeat.name ? ` by ${isolated(repeat.name)}` : ""} · ${about}`;
}

/**
 * @param {Standings} standings
 * @param {Room} room
 */
function describePhase(standings, room) {
  const { phase, winner, turn, ms_left, players } = standings;
  if (phase === "over") return describeWinner(standings, room.you);
  if (phase === "countdown") return "Get ready";
  if (phase === "waiting") {
    if (room.isQuick) return ms_left == null ? "Waiting for another player" : "Starting soon";
    if (room.mode === "duel" && players.length < 2)
      return room.isHost ? "Invite an opponent" : "Waiting for a second player";
    return room.isHost ? "Start when everyone is here" : "Waiting for the host to start";
  }
  if (winner != null) {
    const rest = room.isCompeting(room.you) ? "You can still finish" : "Others are finishing";
    return `${winner === room.you ? "You" : isolated(room.nameOf(winner))} won. ${rest}`;
  }
  if (turn != null) return turn === room.you ? "Your turn" : `${isolated(room.nameOf(turn))}'s turn`;
  return room.standingOf(room.you)?.status === "lost" ? "You are out" : "The race is on";
}

/**
 * @param {Standings} standings
 * @param {Room} room
 */
function describeScore({ phase, players, goal, next }, room) {
  if (phase === "waiting" || phase === "countdown") return room.mode === "duel" ? "Find mines to score" : "";
  /** @param {number} score */
  const figure = (score) => (room.mode === "duel" ? score : `${Math.floor((100 * score) / goal)}%`);
  // The player comes first, so that the line doesn't reorder as the lead changes.
  const listed = players.toSorted((a, b) => Number(b.player === room.you) - Number(a.player === room.you)).slice(0, 2);
  const parts = listed.map(
    ({ player, name, score }) => `${player === room.you ? "You" : isolated(name)} ${figure(score)}`,
  );
  if (phase === "over") return parts.join(" · ");
  if (room.mode === "duel") parts.push(`first to ${goal}`);
  if (!room.standingOf(room.you) && !room.isWatching)
    parts.unshift(next === room.you ? "You play the winner" : "You play in a later game");
  return parts.join(" · ");
}

/** What a new game would cost, if anything. @param {Room} room */
export function describeRestartCost(room) {
  if (!room.isUnderWay) return "";
  const forfeit = room.isCompeting(room.you) ? " If you are behind, you forfeit." : "";
  return `This ends the current game${room.hasOtherPeople ? " for everyone" : ""}.${forfeit}`;
}
