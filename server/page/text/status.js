// How a room's match stands, in words.

/** @import { Mode, Standings, Table } from "../protocol" */
/** @import { Game } from "../model/game.js" */
/** @import { Room } from "../model/room.js" */
/** @import { ShownBoard } from "../model/shown-board.js" */
import { hasPlayer, sidesOf } from "../model/sides.js";
import { describeWinner } from "./results.js";
import { count, describeBoard, describeGame, isolated, progress, seconds, sideName, teamName } from "./words.js";

export const RULES = {
  coop: "Open every cell that has no mine. A number counts the mines in the eight cells around it. Everyone in the room plays the same board and shares its lives.",
  race: "Everyone gets their own copy of the same board. The first to open every cell that has no mine wins. A number counts the mines in the eight cells around it.",
  duel: "In a duel you want to find mines. Take turns to open a cell: a mine scores a point and you go again, while a safe cell ends your turn. The first to find more than half of the mines wins.",
};

export const TEAM_RULES =
  "Each team shares its own copy of the same board, and its lives. The first team to open every cell that has no mine wins.";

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
  if (standings && mode !== "coop") {
    const round = room.table ? `Round ${room.round} of ${room.table.rounds} · ` : "";
    return { headline: describePhase(standings, room), detail: round + (describeScore(standings, room) || about) };
  }
  if (isPaused) return { headline: "Paused", detail: about };
  if (game.isOver) {
    return {
      headline: game.status === "won" ? "Cleared!" : "Game lost",
      detail: `${seconds(game.elapsedMs)} · ${about}`,
    };
  }
  if (game.status === "playing") return { headline: room.isWatching ? "Watching" : "Game on", detail: about };
  const invitation =
    game.daily || (game.repeat && game.hint) ? "Open the marked cell to start" : "Open a cell to start";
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
  const { phase, winner, turn, players } = standings;
  if (phase === "waiting") return describeWaiting(standings, room);
  if (phase === "countdown") return room.isSittingOut ? "About to start" : "Get ready";
  if (phase === "over") {
    if (room.table?.finished) return describeChampions(room.table, room.you);
    return players.length === 0 && room.table ? "The round is over" : describeWinner(standings, room.you);
  }
  if (players.length === 0) return "The duels are on";
  const winners = sidesOf(players).find((side) => hasPlayer(side, winner ?? undefined));
  if (winners) {
    const rest = room.isCompeting(room.you) ? "You can still finish" : "Others are finishing";
    return `${sideName(winners, room.you)} won. ${rest}`;
  }
  if (turn != null) return turn === room.you ? "Your turn" : `${isolated(room.nameOf(turn))}'s turn`;
  if (room.standingOf(room.you)?.status !== "lost") return "The race is on";
  return room.teams ? "Your team is out" : "You are out";
}

/**
 * @param {Standings} standings
 * @param {Room} room
 */
function describeWaiting({ ms_left, players }, room) {
  if (room.isQuick) return ms_left == null ? "Waiting for another player" : "Starting soon";
  if (room.mode === "duel" && players.length < 2) {
    if (!room.isHost) return "Waiting for a second player";
    return room.isWatching ? "Invite the players" : "Invite an opponent";
  }
  return room.isHost ? "Start when everyone is here" : "Waiting for the host to start";
}

/**
 * Who has won a tournament.
 * @param {Table} table
 * @param {number} [you]
 */
export function describeChampions({ rows }, you) {
  const first = rows.filter(({ place }) => place === 1);
  if (first.length === 0) return "The tournament is over";
  if (first.length === 1) return `${sideName(first, you)} won the tournament`;
  return `${hasPlayer(first, you) ? `You and ${count(first.length - 1, "other")}` : count(first.length, "player")} won the tournament`;
}

/**
 * @param {Standings} standings
 * @param {Room} room
 */
function describeScore({ phase, players, goal, next }, room) {
  if (phase === "waiting" || phase === "countdown") {
    const team = room.members.get(room.you)?.team;
    if (team) return `You are in ${teamName(team)}`;
    return room.mode === "duel" ? "Find mines to score" : "";
  }
  if (phase === "over" && room.isRoundRunning && room.mode === "duel") return "Other duels are still running";
  /** @param {number} score */
  const figure = (score) => (room.mode === "duel" ? score : progress(score / goal));
  // The player comes first, so that the line doesn't reorder as the lead changes.
  const sides = sidesOf(players).sort((a, b) => Number(hasPlayer(b, room.you)) - Number(hasPlayer(a, room.you)));
  // Without a colon, "Team 1 70%" reads as one number.
  const colon = room.teams || players.some(({ name }) => /\d$/.test(name)) ? ":" : "";
  const parts = sides.slice(0, 2).map((side) => `${sideName(side, room.you)}${colon} ${figure(side[0].score)}`);
  if (phase === "over" || players.length === 0) return parts.join(" · ");
  if (room.mode === "duel") parts.push(`first to ${goal}`);
  if (!room.standingOf(room.you) && !room.isWatching && !room.table)
    parts.unshift(next === room.you ? "You play the winner" : "You play in a later game");
  return parts.join(" · ");
}

/** Why a member has no board in this round of a tournament, as a heading and a sentence. @param {Room} room */
export function explainSittingOut(room) {
  const own = room.ownRow?.results[room.round - 1];
  const isLast = room.round === room.table?.rounds;
  if (room.isWatching) return ["You are watching", "The players' boards stay hidden. The table shows how they stand."];
  if (own?.bye)
    return [
      "You have a bye",
      `You have no opponent in this round, and get a win's points.${isLast ? "" : " You play again in the next."}`,
    ];
  return ["This round started without you", isLast ? "It is the last one." : "You play from the next round."];
}

/** Where a tournament's table is once a new game has replaced it. @param {Room} room */
export const describeTableKeeping = ({ table }) =>
  table?.stored ? "The table stays under Your tournaments, on the home page." : "This server doesn't keep the table.";

/** What a new game would cost, if anything. @param {Room} room */
export function describeRestartCost(room) {
  if (room.isRoundRunning)
    return "This ends the round for everyone. It counts as it stands, and its result stays on show.";
  if (room.table?.finished) return `This replaces the finished tournament. ${describeTableKeeping(room)}`;
  if (!room.isUnderWay) return "";
  const forfeit = room.isCompeting(room.you) ? " If you are behind, you forfeit." : "";
  return `This ends the current game${room.hasOtherPeople ? " for everyone" : ""}.${forfeit}`;
}
