// Who is in which team, and the way to another team between races.

/** @import { Visit } from "../../state/store.js" */
import { askFirst } from "../../actions/dialogs.js";
import { teamColour } from "../../board/palette.js";
import { h } from "../../lib/dom.js";
import { namesOf, teamName } from "../../text/words.js";
import { button, tint } from "../controls.js";

/** @param {Visit} visit */
export function teamsCard(visit) {
  const { room } = visit.client;
  if (!room.teams || room.isUnderWay) return undefined;
  const teams = Array.from({ length: room.teams }, (_, index) => teamEntry(index + 1, visit));
  return h(
    "details#teams.card",
    // After a race, its result matters more.
    { open: !room.isOver },
    h("summary", {}, "Teams"),
    h("ul", {}, teams),
    room.isHost && button("#shuffle", "Shuffle the teams", () => askToShuffle(visit)),
  );
}

/** @param {Visit} visit */
const askToShuffle = ({ client }) =>
  askFirst({
    title: "Shuffle the teams?",
    text: "Everyone is put in a team at random, even those who have picked one.",
    yes: "Shuffle",
    onYes: () => client.session.send({ type: "shuffle" }),
  });

/**
 * @param {number} team
 * @param {Visit} visit
 */
function teamEntry(team, { client: { room, session } }) {
  const members = [...room.members.values()].filter((member) => member.team === team);
  const isOwn = room.members.get(room.you)?.team === team;
  const join = () => session.send({ type: "team", team });
  return h(
    "li.team",
    { vars: tint(teamColour(team)) },
    h("b", {}, teamName(team)),
    // The button stays when it is pressed, and so keeps the focus.
    !room.isWatching &&
      button(`#join-team-${team}`, isOwn ? "Your team" : "Join", join, {
        ariaPressed: `${isOwn}`,
        ariaLabel: `Join ${teamName(team)}`,
      }),
    h("p.quiet", {}, namesOf(members) || "Nobody yet"),
  );
}
