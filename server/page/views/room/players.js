// The room's members, and the host's controls.

/** @import { Member } from "../../protocol" */
/** @import { Room } from "../../model/room.js" */
/** @import { Visit } from "../../state/store.js" */
import { addBot, askToRemove } from "../../actions/hosting.js";
import { askToLeave } from "../../actions/visit.js";
import { h } from "../../lib/dom.js";
import { change } from "../../state/store.js";
import { button, checkbox, menu, nameField, tint } from "../controls.js";

const LISTED_PLAYERS = 100;

/** @param {Visit} visit */
export function playersCard(visit) {
  const { client } = visit;
  const { room } = client;
  const me = room.members.get(room.you);
  const others = [...room.members.values()].filter((member) => member !== me);
  // Only watchers sort last. A row that moved when its player went away could take a click meant for another.
  others.sort((a, b) => Number(a.watch === true) - Number(b.watch === true));
  const unlisted = others.length - LISTED_PLAYERS;
  const ownName = nameField("own-name", client.waitingOf("rename").at(-1)?.name ?? me?.name);
  return h(
    "section.card",
    {},
    h(
      "div.row.spaced",
      {},
      h("h2", {}, "Players"),
      button("#leave.link", "Leave", () => askToLeave(visit)),
    ),
    me && h("div.member", {}, swatch(me), ownName, h("span#own-role.quiet", {}, rolesOf(me, room))),
    h(
      "ul#players",
      {},
      others.slice(0, LISTED_PLAYERS).map((member) => memberEntry(member, visit)),
      unlisted > 0 && h("li.quiet", { key: "more" }, `and ${unlisted} more`),
    ),
    room.isHost && hostControls(visit),
  );
}

/** @param {Member} member */
const swatch = ({ colour }) => h("span.swatch", { vars: tint(colour) });

/**
 * @param {Member} member
 * @param {Room} room
 */
const rolesOf = ({ player, watch, away, bot }, room) =>
  [player === room.you && "you", player === room.host && "host", bot && "bot", watch && "watching", away && "away"]
    .filter(Boolean)
    .join(", ");

/**
 * @param {Member} member
 * @param {Visit} visit
 */
function memberEntry(member, visit) {
  const { room } = visit.client;
  const mayRemove = room.isHost && (!room.isQuick || member.watch || (member.bot && !room.isUnderWay));
  return h(
    "li",
    { key: member.player, className: member.away ? "member away" : "member" },
    swatch(member),
    h("bdi", {}, member.name),
    h("span.quiet", {}, rolesOf(member, room)),
    mayRemove && button(".link", "Remove", () => askToRemove(visit, member), { ariaLabel: `Remove ${member.name}` }),
  );
}

/** @param {Visit} visit */
function hostControls(visit) {
  const { client } = visit;
  const { room, session } = client;
  // A box shows what was asked for until the server answers.
  const settings = Object.assign({}, room.settings, ...client.waitingOf("settings"));
  const isLocked = client.waitingOf("lock").at(-1)?.locked ?? room.isLocked;
  const strengths = /** @type {[string, string][]} */ ([
    ["easy", "Easy bot"],
    ["medium", "Medium bot"],
    ["hard", "Hard bot"],
  ]);
  const strength = menu("#strength", visit.botStrength, strengths, (botStrength) => change(visit, { botStrength }), {
    ariaLabel: "The bot's strength",
  });
  return h(
    "details#hosting",
    // A race or a duel needs an opponent.
    { open: room.standings?.phase === "waiting" },
    h("summary", {}, "Bots and room settings"),
    h(
      "div.row",
      {},
      strength,
      button("#add-bot", "Add", () => addBot(visit)),
    ),
    checkbox("lock", "Lock the room, so nobody new can join", isLocked, (locked) =>
      session.send({ type: "lock", locked }),
    ),
    checkbox("public", "Let strangers find and join the room", settings.public, (on) =>
      session.send({ type: "settings", public: on }),
    ),
    !room.isQuick &&
      room.mode !== "duel" &&
      checkbox("hints", "Allow hints", settings.hints, (hints) => session.send({ type: "settings", hints })),
  );
}
