// What the page does when the server sends an event, beyond showing the room as it now is.

/** @import { At, Diff, Event as ServerEvent, Refused, Request, Run } from "../protocol" */
/** @import { Visit } from "../state/store.js" */
import { board } from "../board/board.js";
import { linkTo } from "../state/route.js";
import { change, refresh, state } from "../state/store.js";
import { describeEvent, describeObstacle } from "../text/events.js";
import { isolated, sentence } from "../text/words.js";
import { addToLog } from "./chat.js";
import { closeDialog, notify, openDialog } from "./dialogs.js";
import { dialogOfBoard } from "./hosting.js";

/** @param {Visit} visit */
export function followEvents(visit) {
  const { client } = visit;
  client.onobstacle = (obstacle) => notify(describeObstacle(obstacle, client.room));
  client.onbeforeevent = (event) => {
    const note = describeEvent(event, client.room);
    if (note) addToLog(visit, { text: note });
  };
  client.onevent = (event, answered) => {
    react(visit, event, answered);
    followRole(visit);
    if (state.dialog?.kind === "question" && state.dialog.stillApplies?.() === false) closeDialog();
    state.deferred?.followResults(visit);
    refresh();
  };
}

/** Keeps the address and the saved seat in line with the member's role. @param {Visit} visit */
function followRole({ client, seat }) {
  const { code, hasWatchLink } = client.room;
  const { route } = state;
  seat.moveToLink(hasWatchLink, client.unsent);
  if (route.screen !== "room" || route.room.toUpperCase() !== code || route.watch === hasWatchLink) return;
  change(route, { room: code, watch: hasWatchLink });
  history.replaceState(null, "", linkTo(route));
}

/**
 * @param {Visit} visit
 * @param {ServerEvent} event
 * @param {Request} [answered]
 */
function react(visit, event, answered) {
  const { room } = visit.client;
  switch (event.type) {
    case "joined":
      // The room's own record has what was said during an outage.
      visit.log = [];
      for (const chat of event.chat ?? []) addToLog(visit, chat);
      askForVerdict(visit);
      return showNewGame(visit, event.game.cells);
    case "game":
      return showNewGame(visit, event.game.cells);
    case "diff":
      return showMove(visit, event);
    case "standings":
      if (event.turn === room.you) scrollToBoard();
      return;
    case "chat":
      if (event.by !== room.you && !isOnScreen("#log")) notify(`${isolated(event.name)}: ${event.text}`);
      return addToLog(visit, event);
    case "hint":
      return board.goTo(event.at);
    case "ok":
      // The chord opened nothing, so the flags around the number don't add up.
      if (answered?.type === "chord") board.flashAround([answered.row, answered.col]);
      return;
    case "error":
      return answered && showRefusal(visit, event, answered);
  }
}

/**
 * @param {Visit} visit
 * @param {Run[]} cells
 */
function showNewGame(visit, cells) {
  const { room } = visit.client;
  // A race keeps its number when it starts, but its board then gets its opening.
  const shownGame = `${room.game.number} ${room.standings && room.game.status === "ready"}`;
  if (visit.shownGame === shownGame) return;
  if (visit.shownGame) notify("");
  change(visit, { rival: undefined, shownGame });
  const middle = cells[Math.floor(cells.length / 2)];
  if (middle) board.centreOn([middle[0], middle[1] + Math.floor(middle[2].length / 2)]);
  scrollToBoard();
}

/**
 * @param {Visit} visit
 * @param {Diff} diff
 */
function showMove(visit, diff) {
  const { room } = visit.client;
  /** @type {At | undefined} */
  const fatalMine = diff.status === "lost" ? diff.result?.hits?.at(-1)?.at : undefined;
  if (fatalMine) board.bringIntoView(fatalMine);
  else if (room.mode === "duel" && diff.by !== room.you) board.bringIntoView(diff.at);
  if (diff.lives_left === 0) askForVerdict(visit);
}

/** Asks whether a lost game could have been saved. @param {Visit} visit */
function askForVerdict({ client }) {
  const { status, livesLeft, number } = client.room.game;
  if (status === "lost" && livesLeft === 0) client.session.send({ type: "review", game: number });
}

/**
 * Says why a request was refused, and gives back what the player had put into it.
 * @param {Visit} visit
 * @param {Refused} refusal
 * @param {Request} request
 */
function showRefusal(visit, { code, message }, request) {
  const dialog = request.type === "restart" && request.board && dialogOfBoard.get(request.board);
  if (dialog) {
    const error = code === "stale_game" ? "Someone else has just started a new game. Replace it?" : sentence(message);
    return openDialog({ ...dialog, error, replaces: visit.client.room.game.number });
  }
  if (request.type === "chat") visit.draft = `${request.text} ${visit.draft}`.trim();
  // The board already shows that the game has ended or been replaced.
  const isObvious = request.type === "review" || code === "stale_game" || code === "game_over";
  if (!isObvious) notify(sentence(message));
}

/** @param {string} selector */
function isOnScreen(selector) {
  const box = document.querySelector(selector)?.getBoundingClientRect();
  return box !== undefined && box.top < innerHeight && box.bottom > 0;
}

/** On a phone the board can be scrolled away. Someone who is typing is left in peace. */
function scrollToBoard() {
  if (scrollY === 0 || document.activeElement instanceof HTMLInputElement) return;
  scrollTo(0, 0);
  board.shifts++;
}
