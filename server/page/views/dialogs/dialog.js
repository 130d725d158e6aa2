// The dialog that is open, and those that are too small for a file of their own.

/** @import { ChallengeDialog, Dialog, NewGameDialog, Question, Visit } from "../../state/store.js" */
import { closeDialog } from "../../actions/dialogs.js";
import { startChosenGame } from "../../actions/hosting.js";
import { h } from "../../lib/dom.js";
import { addressOf } from "../../net/http.js";
import { describeRestartCost } from "../../text/status.js";
import { boardPicker } from "../board-picker.js";
import { errorMessage } from "../controls.js";
import { copyBox } from "../copy-box.js";
import { dialogFrame } from "./frame.js";
import { helpDialog } from "./help.js";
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

/**
 * @param {NewGameDialog} dialog
 * @param {Visit} visit
 */
function newGameDialog(dialog, visit) {
  const { room } = visit.client;
  return dialogFrame({
    title: "New game",
    body: [
      errorMessage(dialog.error),
      h("p#restart-cost", {}, describeRestartCost(room)),
      boardPicker(dialog, dialog.choice, room.mode),
    ],
    submit: { label: "Start", act: () => startChosenGame(visit, dialog) },
  });
}

/** @param {Visit} visit */
function qrCodeDialog({ invitation }) {
  const src = addressOf(`v1/qr?${new URLSearchParams({ link: invitation.link })}`);
  return dialogFrame({
    title: "Scan to join",
    body: [
      h("img#qr-code", { src, alt: "The invitation as a QR code" }),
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
