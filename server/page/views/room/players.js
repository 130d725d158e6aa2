// The room's members.

/** @import { Member } from "../../protocol" */
/** @import { Room } from "../../model/room.js" */
/** @import { Visit } from "../../state/store.js" */
import { askToRemove } from "../../actions/hosting.js";
import { askToLeave } from "../../actions/visit.js";
import { h } from "../../lib/dom.js";
import { state } from "../../state/store.js";
import { button, nameField, tint } from "../controls.js";

const LISTED_PLAYERS = 200;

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
    "section#members.card",
    {},
    h(
      "div.row.spaced",
      {},
      h("h2", {}, "Players", others.length > 0 && h("span#head-count.quiet", {}, ` ${countMembers(room)}`)),
      button("#leave.link", "Leave", () => askToLeave(visit)),
    ),
    me && h("div.member", {}, swatch(me), ownName, h("span#own-role.quiet", {}, rolesOf(me, room))),
    room.maySwitchRole && roleSwitch(visit),
    h(
      "ul#players",
      {},
      others.slice(0, LISTED_PLAYERS).map((member) => memberEntry(member, visit)),
      unlisted > 0 && h("li.quiet", { key: "more" }, `and ${unlisted} more`),
    ),
    room.isHost && state.deferred?.hostControls(visit),
  );
}

/** Such as "(28, and 1 watching)". @param {Room} room */
function countMembers({ members }) {
  const watchers = [...members.values()].filter(({ watch }) => watch).length;
  return `(${members.size - watchers}${watchers > 0 ? `, and ${watchers} watching` : ""})`;
}

/** @param {Visit} visit */
function roleSwitch({ client: { room, session } }) {
  const stop = room.isHost && room.mode !== "coop" ? "Organise, not play" : "Watch, not play";
  return button("#switch-role.link", room.isWatching ? "Join in and play" : stop, () =>
    session.send({ type: "watch", watch: !room.isWatching }),
  );
}

/** @param {Member} member */
const swatch = ({ colour }) => h("span.swatch", { vars: tint(colour) });

/**
 * @param {Member} member
 * @param {Room} room
 */
const rolesOf = ({ player, team, watch, away, bot }, room) =>
  [
    player === room.you && "you",
    player === room.host && "host",
    team && `team ${team}`,
    bot && "bot",
    watch && "watching",
    away && "away",
  ]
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
