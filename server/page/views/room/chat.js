/** @import { Room } from "../../model/room.js" */
/** @import { LogLine, Visit } from "../../state/store.js" */
import { sendChat } from "../../actions/chat.js";
import { colourOf } from "../../board/palette.js";
import { leaveChat } from "../../input/typing.js";
import { h } from "../../lib/dom.js";
import { change } from "../../state/store.js";
import { form, textField, tint } from "../controls.js";

/** @param {Visit} visit */
export function chatCard(visit) {
  const { client, log, draft } = visit;
  const { room } = client;
  const unsent = client
    .waitingOf("chat")
    .map(({ id, text }) =>
      h(
        "p.unsent",
        { key: `unsent ${id}` },
        ...spoken({ by: room.you, name: room.nameOf(room.you), text }, room),
        h("i", {}, " (sending…)"),
      ),
    );
  const lines = log.map((line) =>
    line.name === undefined
      ? h("p.quiet", { key: line.key }, line.text)
      : h("p", { key: line.key }, ...spoken(line, room)),
  );
  /** @param {KeyboardEvent} event */
  function onkeydown({ key }) {
    if (key === "Escape") leaveChat(visit);
  }
  const props = { ariaLabel: "Message", placeholder: "Write a message", maxLength: 300, onkeydown };
  return h(
    "section#chat.card",
    {},
    h("h2", {}, "Chat"),
    h("div.scroller", {}, h("div#log", { role: "log", ariaLabel: "Chat" }, lines, unsent)),
    form(
      ".row",
      () => sendChat(visit),
      textField("#message", draft, (text) => change(visit, { draft: text }), props),
      h("button", {}, "Send"),
    ),
  );
}

/**
 * @param {Omit<LogLine, "key">} line
 * @param {Room} room
 */
const spoken = ({ by, name, text }, room) => [
  h("b", { vars: tint(colourOf(room, by)) }, h("bdi", {}, name)),
  h("bdi", {}, text),
];
