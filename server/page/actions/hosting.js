// Requests that change the room for everyone in it. Those that can't be undone ask first.

/** @import { BoardSpec, Member, Strength } from "../protocol" */
/** @import { NewGameDialog, Visit } from "../state/store.js" */
import { boardOf, choiceOf } from "../model/board-choice.js";
import { explain } from "../net/failure.js";
import { change } from "../state/store.js";
import { describeRestartCost } from "../text/status.js";
import { isolated } from "../text/words.js";
import { askFirst, closeDialog, notify, openDialog } from "./dialogs.js";

/** The New game dialog that each restart came from, to bring back if it is refused. @type {WeakMap<BoardSpec, NewGameDialog>} */
export const dialogOfBoard = new WeakMap();

/**
 * Deals the same kind of board again. After a race or a duel, the host's rematch also begins at once.
 * @param {Visit} visit
 * @param {number} game The number of the game to replace.
 */
export function playAgain({ client }, game) {
  const { room, session } = client;
  const isRematch = room.standings && room.isOver && room.isHost && !room.isQuick;
  session.send({ type: "restart", game });
  if (isRematch) session.send({ type: "begin" });
}

/**
 * Deals the finished game's mines again.
 * @param {Visit} visit
 * @param {number} game
 */
export function retry({ client }, game) {
  client.session.send({ type: "restart", retry: true, game });
}

/** A key may have been pressed by accident, so it asks unless nothing can be lost. @param {Visit} visit */
export function askToPlayAgain(visit) {
  const { room, shown } = visit.client;
  const start = () => playAgain(visit, shown.game.number);
  if (room.game.daily) return notify("The daily board has only one attempt.");
  if (!room.mayPlayAgain || !(room.isOver || room.mayChooseGame)) {
    return notify("Only the host can start a new game now.");
  }
  if (!room.hasOtherPeople && !room.isUnderWay) return start();
  const text = describeRestartCost(room) || "Everyone in the room gets the new board.";
  askFirst({ title: "Start a new game?", text, yes: "Start a new game", onYes: start });
}

/** @param {Visit} visit */
export function openNewGameDialog({ client }) {
  const { game } = client.shown;
  openDialog({ kind: "new game", choice: choiceOf(game), replaces: game.number });
}

/**
 * @param {Visit} visit
 * @param {NewGameDialog} dialog
 */
export function startChosenGame({ client }, dialog) {
  try {
    const board = boardOf(dialog.choice);
    dialogOfBoard.set(board, dialog);
    client.session.send({ type: "restart", board, game: dialog.replaces });
    closeDialog();
  } catch (error) {
    change(dialog, { error: explain(error) });
  }
}

/** @param {Visit} visit */
export function addBot({ client, botStrength }) {
  client.session.send({ type: "add_bot", strength: /** @type {Strength} */ (botStrength) });
}

/** @param {Visit} visit */
export function askToAddBot(visit) {
  if (visit.client.room.game.daily) return notify("You play the daily board alone.");
  if (!visit.client.room.isHost) return notify("Only the host can add a bot.");
  const text = "A game that a bot plays in is not ranked.";
  askFirst({ title: "Add a bot?", text, yes: "Add a bot", onYes: () => addBot(visit) });
}

/**
 * @param {Visit} visit
 * @param {Member} member
 */
export function askToRemove({ client }, { player, name }) {
  const { room, session } = client;
  const endsOwnGame = room.isCompeting(player) && room.isCompeting(room.you);
  askFirst({
    title: `Remove ${isolated(name)}?`,
    text: endsOwnGame
      ? "That ends your game too, and you forfeit if you are behind."
      : "They lose their seat in this room.",
    yes: "Remove",
    onYes: () => session.send({ type: "remove", player }),
  });
}
