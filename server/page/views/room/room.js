// A room: the board with its counters and tools, and the panels beside it.

/** @import { Scene } from "../../board/painter.js" */
/** @import { Room } from "../../model/room.js" */
/** @import { ShownBoard } from "../../model/shown-board.js" */
/** @import { Visit } from "../../state/store.js" */
import { openDialog } from "../../actions/dialogs.js";
import { askForHint, togglePause } from "../../actions/moves.js";
import { openNewGameDialog } from "../../actions/new-game.js";
import { board } from "../../board/board.js";
import { h } from "../../lib/dom.js";
import { change, state } from "../../state/store.js";
import { describeHint } from "../../text/advice.js";
import { explainSittingOut } from "../../text/status.js";
import { CELL_NAMES, clock, count, describeCell, isolated } from "../../text/words.js";
import { brand, button, settingsButton } from "../controls.js";
import { countersView, minimapCard, stageView, viewTools } from "../stage.js";
import { chatCard } from "./chat.js";
import { invitationCard } from "./invitation.js";
import { playersCard } from "./players.js";
import { connectionBadge, noticeView, secondsLeft, statusBar, wallBadge } from "./status-bar.js";

/**
 * @param {Visit} visit
 * @param {Scene} scene
 */
export function roomView(visit, { shown }) {
  const { hint } = shown.game;
  return h(
    "div#room.board-screen",
    {},
    h(
      "header",
      {},
      brand(),
      counters(visit, shown),
      h("div.row", {}, wallBadge(visit.client.room), connectionBadge(visit), settingsButton()),
    ),
    h(
      "main",
      { onclick: keepFocusOnBoard },
      statusBar(visit),
      stageView(shown.game, ...overlays(visit, shown)),
      tools(visit, shown),
      h("p#announcer.unseen", { ariaLive: "polite", ariaAtomic: "true" }, announcement(visit, shown)),
    ),
    h(
      "aside",
      {},
      hint &&
        !shown.isPaused &&
        h("p#advice.card", { role: "status" }, describeHint(hint, shown.cell(hint.at) === "F")),
      state.deferred?.matchPanels(visit),
      // Nobody else can enter the room of a daily board.
      !shown.game.daily && [playersCard(visit), invitationCard(visit), chatCard(visit)],
      minimapCard(),
    ),
    noticeView(),
  );
}

/** After a click on a button, Space should still open a cell and not press that button again. @param {MouseEvent} click */
function keepFocusOnBoard(click) {
  // A click that a key made has no count.
  if (click.detail > 0) board.canvas.focus({ preventScroll: true });
}

/**
 * @param {Visit} visit
 * @param {ShownBoard} shown
 */
function counters({ client, rival }, { game, minesLeft }) {
  const { mode, lives } = client.shown;
  // The server keeps a racer's time only if they cleared the board.
  const time = rival && game.status !== "won" ? "–" : clock(game.elapsedMs);
  /** @type {[string, string, string][]} */
  const shownCounters = [
    ["mines", "Mines left", minesLeft.toLocaleString()],
    ["clock", "Time", time],
  ];
  if (lives > 1 && mode !== "duel") shownCounters.push(["lives", "Lives", `${game.livesLeft}/${lives}`]);
  return countersView(shownCounters);
}

/**
 * @param {Visit} visit
 * @param {ShownBoard} shown
 */
function overlays(visit, { isPaused }) {
  const { client, rival } = visit;
  const { room, session } = client;
  const moves = client.unsent.filter(({ type }) => type !== "chat").length;
  const resume = !room.isWatching && button("#resume.primary", "Resume", () => togglePause(visit));
  return [
    room.standings?.phase === "countdown" &&
      h("p#countdown.cover", { ariaHidden: "true" }, `${secondsLeft(visit) || ""}`),
    room.table && room.isSittingOut && room.standings?.phase === "running" && sittingOutCover(room),
    isPaused && h("div#paused.cover", {}, h("p", {}, "The board is hidden while the game is paused."), resume),
    rival && h("p#rival.label", { role: "status" }, `${rival.name}'s board`),
    session.connection !== "up" && moves > 0 && h("p#waiting.label", {}, `${count(moves, "move")} waiting to be sent`),
  ];
}

/** @param {Room} room */
function sittingOutCover(room) {
  const [heading, text] = explainSittingOut(room);
  return h("div#sitting-out.cover", { role: "status" }, h("h2", {}, heading), h("p", {}, text));
}

/**
 * @param {Visit} visit
 * @param {ShownBoard} shown
 */
function tools(visit, { game, isPaused }) {
  const { room } = visit.client;
  const isPlayable = !game.isOver && !isPaused;
  const flagging = { ariaPressed: `${visit.isFlagging}`, title: "Make taps and clicks plant flags" };
  const pausing = {
    disabled: game.status !== "playing" || isPaused,
    title: "Hide the board and stop the clock. The game is then not ranked.",
  };
  const hinting = { disabled: !isPlayable, title: "Show a safe cell, or the best guess. The game is then not ranked." };
  return h(
    "div.tools",
    {},
    !room.isWatching &&
      room.mode !== "duel" &&
      button("#flag-mode", "Flag", () => change(visit, { isFlagging: !visit.isFlagging }), flagging),
    viewTools(game),
    room.isSolo && !game.daily && button("#pause", "Pause", () => togglePause(visit), pausing),
    room.mayAskForHint && button("#hint", "Hint", () => askForHint(visit), hinting),
    room.mayChooseGame && button("#new-game", ["New", h("span.wide", {}, " game…")], () => openNewGameDialog(visit)),
    button("#help.icon", "?", () => openDialog({ kind: "help" }), { ariaLabel: "Help", title: "Help" }),
  );
}

/**
 * What a screen reader says of the cell that the keys are on.
 * @param {Visit} visit
 * @param {ShownBoard} shown
 */
function announcement({ client }, shown) {
  if (board.pointedBy !== "keys" || shown.isPaused) return "";
  const cell = shown.cell(board.focus);
  const owner = cell === "F" ? shown.game.flags.get(shown.game.index(board.focus)) : undefined;
  const whose = owner === undefined ? "" : ` of ${isolated(client.room.nameOf(owner))}`;
  return `${CELL_NAMES[cell] ?? cell}${whose}, ${describeCell(board.focus)}`;
}
