// The dialog that is open, and those that are too small for a file of their own.

/** @import { ChallengeDialog, Dialog, Question, Visit } from "../../state/store.js" */
import { closeDialog } from "../../actions/dialogs.js";
import { h } from "../../lib/dom.js";
import { errorMessage } from "../controls.js";
import { copyBox } from "../copy-box.js";
import { qrCode } from "../qr-code.js";
import { fullTable } from "../tournament/table.js";
import { dialogFrame } from "./frame.js";
import { helpDialog } from "./help.js";
import { newGameDialog } from "./new-game.js";
import { settingsDialog } from "./settings.js";

/**
 * @param {Dialog} dialog
 * @param {Visit | undefined} visit
 */
export function dialogView(dialog, visit) {
  if (dialog.kind === "settings") return settingsDialog(dialog);
  if (dialog.kind === "question") return questionDialog(dialog);
  if (dialog.kind === "challenge") return challengeDialog(dialog);
  if (!visit) return false;
  if (dialog.kind === "new game") return newGameDialog(dialog, visit);
  if (dialog.kind === "table") return tableDialog(visit);
  return dialog.kind === "help" ? helpDialog(visit.client.room) : qrCodeDialog(visit);
}

/** @param {Question} question */
function questionDialog({ title, text, yes, onYes }) {
  function act() {
    closeDialog();
    onYes();
  }
  return dialogFrame({ title, body: [h("p", {}, text)], submit: { label: yes, act } });
}

/** @param {Visit} visit */
function qrCodeDialog({ invitation }) {
  return dialogFrame({
    title: "Scan to join",
    body: [
      qrCode("#qr-code", invitation.link),
      h("p.centred", {}, invitation.link),
      invitation.isLocal && errorMessage(invitation.advice),
    ],
  });
}

/** @param {ChallengeDialog} dialog */
const challengeDialog = ({ link, isLocal }) =>
  dialogFrame({
    title: "Challenge a friend",
    body: [
      h(
        "p",
        {},
        "Whoever opens this link plays the same board from the start, without seeing it first. If the board was cleared, they get its time to beat.",
      ),
      copyBox("challenge-link", "The challenge's link", link),
      isLocal && errorMessage("This link works only on this computer."),
    ],
  });

/** @param {Visit} visit */
function tableDialog({ client: { room } }) {
  return dialogFrame({ title: "The tournament's table", body: room.table ? fullTable(room.table, room.you) : [] });
}
