// The dialog in which a host chooses the next game's board and rules.

/** @import { NewGameDialog, Visit } from "../../state/store.js" */
/** @import { Choose } from "../rules-picker.js" */
import { startChosenGame } from "../../actions/new-game.js";
import { h } from "../../lib/dom.js";
import { isMidTournament } from "../../model/rules-choice.js";
import { change } from "../../state/store.js";
import { describeRestartCost } from "../../text/status.js";
import { boardPicker } from "../board-picker.js";
import { errorMessage } from "../controls.js";
import { contestFields, livesField, modeTiles } from "../rules-picker.js";
import { dialogFrame } from "./frame.js";

/**
 * @param {NewGameDialog} dialog
 * @param {Visit} visit
 */
export function newGameDialog(dialog, visit) {
  const { room } = visit.client;
  const { rules } = dialog;
  const canGoOn = isMidTournament(room) && rules.mode === room.mode;
  /** @type {Choose} */
  function choose(fields) {
    if (fields.mode && fields.mode !== rules.mode) {
      // Each mode has its own usual first click, and a tournament can't go on in another mode.
      change(dialog.choice, { start: "" });
      if (isMidTournament(room)) change(rules, { rounds: fields.mode === room.mode ? "" : `${room.table?.rounds}` });
    }
    change(rules, fields);
    change(dialog, { error: "" });
  }
  return dialogFrame({
    title: "New game",
    body: [
      errorMessage(dialog.error),
      h("p#restart-cost", {}, describeRestartCost(room)),
      boardPicker(dialog, dialog.choice, rules.mode),
      h(
        "details#change-rules.stack",
        {},
        h("summary", {}, "Mode, lives, teams and tournaments"),
        modeTiles(rules, choose),
        livesField(rules, choose),
        contestFields(rules, choose, { canGoOn }),
      ),
    ],
    submit: { label: rules.mode === "coop" ? "Start" : "Set up the game", act: () => startChosenGame(visit, dialog) },
  });
}
