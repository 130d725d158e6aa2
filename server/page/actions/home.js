// The ways into a room or a recording, from the home page and the other screens outside a room.

/** @import { BoardSpec, Mode, Preset, Recording } from "../protocol" */
/** @import { Playback } from "../model/playback.js" */
/** @import { Arrival } from "./visit.js" */
import { boardOf, choiceOf } from "../model/board-choice.js";
import { readPasted } from "../model/pasted-link.js";
import { readRecording } from "../model/playback.js";
import { DUEL_BOARD, PRESETS } from "../model/presets.js";
import { checkedRules } from "../model/rules-choice.js";
import { explain } from "../net/failure.js";
import { requireIdentity } from "../state/identity.js";
import { navigate, pathOf, routeOf } from "../state/route.js";
import { change, state } from "../state/store.js";
import { showRecordingFile } from "./screens.js";
import { finishRenaming } from "./settings.js";
import { abandon, credentials, enterBy, enterRoom, startVisit } from "./visit.js";

/** The board that Play would deal: the player's choice, or else the usual one for the mode. */
export function chosenBoard() {
  const { choice, mode } = state.home.setup;
  return choice ?? choiceOf(mode === "duel" ? DUEL_BOARD : PRESETS[state.preferences.board]);
}

/** Whether the host will only organise, and see the wall. Neither choice is offered in co-op. */
export function chosenRole() {
  const { mode, organises, hasWall } = state.home.setup;
  const watch = mode !== "coop" && organises;
  return { watch, wall: watch && hasWall };
}

/**
 * Enters a room, or leaves the page as it is and puts the reason beside the control that was used.
 * @param {() => Promise<Arrival>} arrive
 * @param {{ error?: string }} form
 */
async function enter(arrive, form) {
  if (state.home.isEntering) return;
  const { screen } = state.route;
  // On iOS, tapping a button leaves the focus in the name field.
  finishRenaming();
  change(form, { error: "" });
  change(state.home, { isEntering: true });
  try {
    const arrival = await arrive();
    if (state.route.screen !== screen) return abandon(arrival);
    const { room, session } = startVisit(arrival).client;
    navigate({ screen: "room", room: room.code, watch: room.hasWatchLink });
    // A seat from an earlier visit still has the name from that visit.
    const { name } = state.preferences;
    if (room.nameOf(room.you) !== name) session.send({ type: "rename", name });
  } catch (error) {
    change(form, { error: explain(error) });
  } finally {
    change(state.home, { isEntering: false });
  }
}

export async function createRoom() {
  const { setup } = state.home;
  await enter(async () => {
    const room = { ...checkedRules(setup), ...chosenRole(), board: boardOf(chosenBoard()), public: setup.isPublic };
    return enterBy({ type: "create", ...room, ...credentials() });
  }, setup);
  // The field at fault may be folded away.
  if (setup.error) change(setup, { isOpen: true });
}

/** @param {Preset} preset */
export const enterDaily = (preset) =>
  enter(
    () => enterBy({ type: "daily", preset, name: state.preferences.name, identity: requireIdentity() }),
    state.content,
  );

/**
 * Opens a room with the board of a recording that the server has.
 * @param {Recording} recording
 */
export const acceptChallenge = (recording) => playAlone({ challenge: recording.summary.game });

/** A recording from a file may be another server's, so its layout and lives are sent along. @param {Playback} playback */
export const retryFile = ({ recording: { layout, summary, lives }, firstCell }) =>
  playAlone({ layout, first: firstCell }, summary.mode === "duel" ? 1 : lives);

/**
 * @param {BoardSpec} board
 * @param {number} [lives]
 */
const playAlone = (board, lives) =>
  enter(() => enterBy({ type: "create", board, lives, ...credentials() }), state.content);

/** @param {Mode} mode */
export const quickPlay = (mode) =>
  enter(() => enterBy({ type: "quick", mode, ...credentials() }), state.home.strangers);

/**
 * @param {string} room
 * @param {boolean} watch
 */
export const joinPublicRoom = (room, watch) => enter(() => enterRoom(room, watch), state.home.strangers);

/** @param {boolean} onlyWatch */
export function joinPasted(onlyWatch) {
  const { join } = state.home;
  const { room = "", path, search, otherServer, watch } = readPasted(join.text);
  const route = path
    ? routeOf(path, search)
    : { screen: /** @type {const} */ ("room"), room, watch: watch || onlyWatch };
  if (otherServer) location.assign(otherServer + pathOf(route));
  else if (path) navigate(route);
  else void enter(() => enterRoom(room, watch || onlyWatch), join);
}

/** @param {File} file */
export const openRecordingFile = (file) =>
  readRecording(file).then(showRecordingFile, (error) => change(state.home, { fileError: explain(error) }));
