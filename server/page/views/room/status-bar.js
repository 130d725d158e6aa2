// What a room says of its state above the board, and the button for the next step.

/** @import { Room } from "../../model/room.js" */
/** @import { ShownBoard } from "../../model/shown-board.js" */
/** @import { Visit } from "../../state/store.js" */
import { notify } from "../../actions/dialogs.js";
import { addBot, askToGoOn, playAgain, retry } from "../../actions/hosting.js";
import { h } from "../../lib/dom.js";
import { presetOf } from "../../model/presets.js";
import { DAILY } from "../../state/route.js";
import { state } from "../../state/store.js";
import { WALL_NOTICE } from "../../text/events.js";
import { describeStatus } from "../../text/status.js";
import { button, link } from "../controls.js";

export const noticeView = () =>
  Boolean(state.notice) && h("p#notice", { role: "alert", onclick: () => notify("") }, state.notice);

/** Tells every member that the wall is on. @param {Room} room */
export const wallBadge = ({ settings }) =>
  settings.wall && button("#wall-badge", "Wall is\u00a0on", () => notify(WALL_NOTICE), { title: WALL_NOTICE });

/** @param {Visit} visit */
export function connectionBadge({ client }) {
  const { connection } = client.session;
  const label = { up: "Connected", silent: "No answer…", down: "Reconnecting…" }[connection];
  return h("p#connection", { role: "status", className: connection }, h("span", {}, label));
}

/** The whole seconds that are left of a countdown, a turn or a race. @param {Visit} visit */
export const secondsLeft = ({ client }) =>
  Math.ceil(Math.max(0, (client.room.deadline ?? 0) - performance.now()) / 1000);

/** @param {Visit} visit */
export function statusBar(visit) {
  const { room, shown } = visit.client;
  const { headline, detail } = describeStatus(room, shown);
  const left = secondsLeft(visit);
  return h(
    "div#status",
    { className: room.standings?.turn === room.you ? "yours" : "" },
    h("div", {}, h("h1#headline", { ariaLive: "polite" }, headline), h("p#detail.quiet", {}, detail)),
    left > 0 && h("span#time-left", {}, `${left} s`),
    nextStep(visit, shown),
  );
}

/**
 * The button for what usually comes next.
 * @param {Visit} visit
 * @param {ShownBoard} shown
 */
function nextStep(visit, { game, mode }) {
  const { room, session } = visit.client;
  const { standings } = room;
  if (mode !== room.mode) return false;
  if (game.daily)
    return (
      room.isOver && link("#to-daily.button.primary", { ...DAILY, board: presetOf(game) ?? DAILY.board }, "Leaderboard")
    );
  if (room.table && room.isOver) {
    if (!room.isHost || room.isRoundRunning || game !== room.game) return false;
    if (room.table.finished)
      return button("#new-tournament", ["New", h("span.wide", {}, " tournament")], () => askToGoOn(visit));
    return button("#next-round.primary", "Next round", () => playAgain(visit, game.number));
  }
  if (room.hasMissedTime && game === room.game)
    return button("#again.primary", "Retry", () => retry(visit, game.number));
  if (room.isOver && room.mayPlayAgain && game === room.game) {
    return button("#again.primary", standings ? "Rematch" : "Play again", () => playAgain(visit, game.number));
  }
  if (standings?.phase !== "waiting" || !room.isHost) return false;
  const begin = () => session.send({ type: "begin" });
  const isAlone = standings.players.length < 2;
  // Quick play begins by itself, but its host can still race alone.
  if (room.isQuick) return room.mode === "race" && isAlone && button("#begin.primary", "Race alone", begin);
  if (room.mode === "duel" && isAlone)
    return !room.isWatching && button("#play-bot", "Play a bot", () => addBot(visit));
  return button("#begin.primary", "Start", begin);
}
