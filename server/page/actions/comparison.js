// Asks how a game that the player has just finished compares with others.

/** @import { Visit } from "../state/store.js" */
import { presetOf } from "../model/presets.js";
import { ask } from "../net/socket.js";
import { identity } from "../state/identity.js";
import { change } from "../state/store.js";

/** Asks once for each game. A result is complete without the answers, so a failure isn't shown. @param {Visit} visit */
export function compareResult(visit) {
  const { room } = visit.client;
  const { ownRecording: recording, game } = room;
  if (!recording || visit.comparison?.recording === recording) return;
  /** @type {NonNullable<Visit["comparison"]>} */
  const comparison = { recording };
  visit.comparison = comparison;
  const secret = identity();
  if (!secret) return;
  const ignore = () => {};
  if (game.status === "won" && room.mode !== "duel") {
    ask({ type: "placing", game: recording, identity: secret }, "placing").then(
      (placing) => change(comparison, { placing }),
      ignore,
    );
  }
  const preset = presetOf(game);
  if (game.daily && preset) {
    ask({ type: "daily_top", preset, day: game.daily, identity: secret }, "daily_top").then(
      (daily) => change(comparison, { daily }),
      ignore,
    );
  }
}
