// The link that brings a friend into the room.

/** @import { Visit } from "../../state/store.js" */
import { notify, openDialog } from "../../actions/dialogs.js";
import { copyField, h } from "../../lib/dom.js";
import { button } from "../controls.js";

const copyLink = () => notify(copyField("#link") ? "The link is copied." : "Press Ctrl+C to copy the link.");

/** @param {Visit} visit */
export function invitationCard({ client, invitation }) {
  const onfocus = (/** @type {{ target: HTMLInputElement }} */ { target }) => target.select();
  return h(
    "section#invitation.card",
    {},
    h(
      "div.row.spaced",
      {},
      h("h2", {}, "Invite friends"),
      h("span#code", { title: "The room's code" }, client.room.code),
    ),
    h(
      "div.row",
      {},
      h("input#link", { value: invitation.link, readOnly: true, ariaLabel: "Invitation link", onfocus }),
      button("#copy", "Copy", copyLink),
      button("#show-qr", "QR", () => openDialog({ kind: "qr code" }), { ariaLabel: "Show the QR code" }),
    ),
    h("p#reach.quiet", {}, client.room.isLocked ? "The room is locked, so nobody new can join." : invitation.advice),
  );
}
