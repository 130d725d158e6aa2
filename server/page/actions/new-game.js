// The New game dialog, in which a host changes the board and the rules.

/** @import { NewGameDialog, Visit } from "../state/store.js" */
import { boardOf, choiceOf } from "../model/board-choice.js";
import { changedRules, isMidTournament, rulesChoiceOf } from "../model/rules-choice.js";
import { explain } from "../net/failure.js";
import { change } from "../state/store.js";
import { describeTableKeeping } from "../text/status.js";
import { askFirst, closeDialog, openDialog } from "./dialogs.js";
import { askToGoOn, dialogOfBoard } from "./hosting.js";

/** @param {Visit} visit */
export function openNewGameDialog(visit) {
  const { client } = visit;
  if (client.room.isRoundRunning) return askToGoOn(visit);
  const { game } = client.shown;
  openDialog({ kind: "new game", choice: choiceOf(game), rules: rulesChoiceOf(client.room), replaces: game.number });
}

/**
 * @param {Visit} visit
 * @param {NewGameDialog} dialog
 */
export function startChosenGame({ client }, dialog) {
  try {
    const board = boardOf(dialog.choice);
    const rules = changedRules(dialog.rules, client.room);
    dialogOfBoard.set(board, dialog);
    const restart = () => client.session.send({ type: "restart", board, ...rules, game: dialog.replaces });
    closeDialog();
    if (rules.rounds === undefined || !isMidTournament(client.room)) return restart();
    const text = `No more rounds can be added to it. ${describeTableKeeping(client.room)}`;
    askFirst({ title: "End this tournament?", text, yes: "End the tournament", onYes: restart });
  } catch (error) {
    change(dialog, { error: explain(error) });
  }
}
