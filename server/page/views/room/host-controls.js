// The bots and the room's settings, which only the host sees.

/** @import { Visit } from "../../state/store.js" */
import { addBot, askToHandOver } from "../../actions/hosting.js";
import { h } from "../../lib/dom.js";
import { change } from "../../state/store.js";
import { button, checkbox, menu } from "../controls.js";

/** @param {Visit} visit */
export function hostControls(visit) {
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
    !room.isQuick &&
      (settings.wall || (room.isWatching && room.mode !== "coop")) &&
      checkbox("wall", "Show the organiser every board live", settings.wall === true, (wall) =>
        session.send({ type: "settings", wall }),
      ),
    !room.isQuick && handOver(visit),
  );
}

/** @param {Visit} visit */
function handOver(visit) {
  const { room } = visit.client;
  const candidates = [...room.members.values()].filter(({ player, away, bot }) => player !== room.you && !away && !bot);
  const chosen = candidates.find(({ player }) => player === visit.nextHost) ?? candidates[0];
  /** @type {[string, string][]} */
  const choices = candidates.map(({ player, name }) => [`${player}`, name]);
  const choose = (/** @type {string} */ player) => change(visit, { nextHost: Number(player) });
  return (
    chosen &&
    h(
      "div.row",
      {},
      menu("#next-host", `${chosen.player}`, choices, choose, { ariaLabel: "The next host" }),
      button("#hand-over", "Make host", () => askToHandOver(visit, chosen)),
    )
  );
}
