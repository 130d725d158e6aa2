// The screen of an organiser who sees every board, made to be read from across a room.

/** @import { Standing, WallBoard } from "../../protocol" */
/** @import { Room } from "../../model/room.js" */
/** @import { Visit } from "../../state/store.js" */
/** @import { GridEntry } from "../board-grid.js" */
import { openNewGameDialog } from "../../actions/new-game.js";
import { teamColour } from "../../board/palette.js";
import { h } from "../../lib/dom.js";
import { Game } from "../../model/game.js";
import { sidesOf } from "../../model/sides.js";
import { change } from "../../state/store.js";
import { count, distinctName, teamName } from "../../text/words.js";
import { boardGrid, racerEntry } from "../board-grid.js";
import { brand, button, errorMessage, newTabLink, settingsButton, tint } from "../controls.js";
import { qrCode } from "../qr-code.js";
import { podium } from "../tournament/podium.js";
import { chatCard } from "./chat.js";
import { invitationCard } from "./invitation.js";
import { playersCard } from "./players.js";
import { standingsCard } from "./standings.js";
import { connectionBadge, noticeView, secondsLeft, statusBar, wallBadge } from "./status-bar.js";
import { teamsCard } from "./teams.js";
import { tournamentCard } from "./tournament.js";

/** Each board's cells are read once, however often they are drawn. @type {WeakMap<WallBoard, Game>} */
const games = new WeakMap();

const toggleFullScreen = () =>
  document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();

/** @param {Visit} visit */
export function wallView(visit) {
  const { room } = visit.client;
  const race = room.mode === "race" && room.standings?.players[0]?.recording && room.standings.match;
  const hiding = {
    ariaPressed: `${visit.hidesCells === true}`,
    title: "Show only the progress, so that players can't copy from the wall",
  };
  return h(
    "div#wall-screen.board-screen",
    {},
    h("header", {}, brand(), h("div.row", {}, wallBadge(room), connectionBadge(visit), settingsButton())),
    h(
      "main",
      {},
      statusBar(visit),
      centre(visit),
      h(
        "div.tools",
        {},
        h("p#wall-link", {}, "Join at ", h("b", {}, withoutScheme(visit.invitation.link))),
        race && newTabLink("#whole-race.button", { screen: "race", id: race }, "Play back"),
        button("#hide-cells", "Hide cells", () => change(visit, { hidesCells: !visit.hidesCells }), hiding),
        button("#new-game", ["New", h("span.wide", {}, " game…")], () => openNewGameDialog(visit)),
        document.fullscreenEnabled &&
          button("#full-screen", document.fullscreenElement ? "Leave full screen" : "Full screen", toggleFullScreen),
      ),
    ),
    h(
      "aside",
      {},
      teamsCard(visit),
      room.table ? tournamentCard(visit) : standingsCard(visit),
      playersCard(visit),
      invitationCard(visit),
      chatCard(visit),
    ),
    noticeView(),
  );
}

/** A browser assumes plain HTTP, so that part needn't be typed. @param {string} link */
const withoutScheme = (link) => link.replace(/^http:\/\//, "");

/** @param {Visit} visit */
function centre(visit) {
  const { room } = visit.client;
  const phase = room.standings?.phase;
  if (room.table?.finished) return h("div#winners.wall-centre", {}, podium(room.table));
  if (phase === "waiting" || (phase === "over" && room.wall.size === 0)) return lobby(visit);
  if (phase === "countdown")
    return h("div#wall-countdown.wall-centre", { ariaHidden: "true" }, `${secondsLeft(visit) || ""}`);
  const boards = [...room.wall.values()].sort((a, b) => a.index - b.index);
  return boardGrid(
    boards.map((board) => gridEntry(board, room)),
    { hidesCells: visit.hidesCells },
  );
}

/** The way in, and who has come. @param {Visit} visit */
function lobby({ client: { room }, invitation }) {
  const players = room.standings?.players ?? [];
  return h(
    "div#wall-lobby.wall-centre",
    {},
    h(
      "div.way-in",
      {},
      qrCode("", invitation.link),
      h(
        "div",
        {},
        h("p", {}, "Scan the code, or open"),
        h("p#large-link", {}, withoutScheme(invitation.link)),
        invitation.isLocal && errorMessage(invitation.advice),
      ),
    ),
    h(
      "h2#arrivals",
      { ariaLive: "polite" },
      players.length > 0 ? `${count(players.length, "player")} here` : "Nobody is here yet",
    ),
    room.teams ? sidesOf(players).map((side) => arrivals(side, room)) : arrivals(players, room),
  );
}

/**
 * The names of everyone who has come, or of one team.
 * @param {Standing[]} players
 * @param {Room} room
 */
function arrivals(players, room) {
  const team = players[0]?.team;
  return h(
    "ul",
    {},
    team != null && h("li.team-name", { key: "team", vars: tint(teamColour(team)) }, teamName(team)),
    players.map(({ player }) => h("li", { key: player }, h("bdi", {}, room.nameOf(player)))),
  );
}

/**
 * @param {WallBoard} board
 * @param {Room} room
 * @returns {GridEntry}
 */
function gridEntry(board, room) {
  const { index: key, players, team, status, cells } = board;
  const game = games.get(board) ?? Game.still(room.game, { cells, status, time_ms: 0 });
  games.set(board, game);
  const rows = room.table?.rows ?? [];
  if (room.mode === "duel") {
    const lines = players.map((duellist) => {
      const result = rows.find(({ player }) => player === duellist.player)?.results[room.round - 1];
      const name = distinctName(duellist, rows);
      if (result?.forfeit) return { name, figure: "✕", detail: " forfeit" };
      return { name, figure: `${result?.outcome === "won" ? "✓ " : ""}${duellist.score}` };
    });
    return { key, game, lines, status: game.isOver ? "over" : "playing" };
  }
  const [{ player, score }] = players;
  const side = players.map((racer) => ({ name: distinctName(racer, rows), team }));
  const part = score / (game.cells.length - game.mines);
  const standing = status === "won" ? "won" : status === "lost" ? "out" : "playing";
  return racerEntry({ key, game, side }, { part, status: standing, timeMs: room.standingOf(player)?.time_ms });
}
