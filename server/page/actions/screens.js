// Loads what the screens outside a room show.

/** @import { Recording } from "../protocol" */
/** @import { DailyRoute, RecordingRoute, Route } from "../state/route.js" */
/** @import { Content } from "../state/store.js" */
import { board } from "../board/board.js";
import { Playback } from "../model/playback.js";
import { PRESET_NAMES } from "../model/presets.js";
import { get } from "../net/http.js";
import { ask } from "../net/socket.js";
import { identity, requireIdentity } from "../state/identity.js";
import { HOME, navigate } from "../state/route.js";
import { change, state } from "../state/store.js";
import { loadLists, loadLobby } from "./lists.js";

export const REFRESH_MS = 4000;

/** A file can't be named in an address, so Forward finds the latest one here. @type {Recording | undefined} */
let openedFile;

/** @param {Route} route */
export async function loadScreen(route) {
  switch (route.screen) {
    case "home":
      return loadLists();
    case "recording":
      return loadRecording(route);
    case "stats":
      return show(route, { stats: await ask({ type: "stats", identity: requireIdentity() }, "stats") });
    case "daily":
      return show(route, { daily: await askForDailyBoards(route) });
    case "challenge":
      return show(route, { challenge: await get(`v1/recordings/${route.id}`) });
  }
}

/**
 * Shows what was loaded for a route, unless the player has gone elsewhere meanwhile.
 * @param {Route} route
 * @param {Content} content
 */
function show(route, content) {
  if (state.route === route) change(state.content, content);
}

/** Loads the screen again in place. If that fails, what it shows stays. */
export const reloadScreen = () => void loadScreen(state.route).catch(() => {});

/** Renews what changes while the player looks at it. */
export function refreshScreen() {
  if (document.hidden || state.loading) return;
  const { route, content } = state;
  void loadLobby();
  const isNewDay = route.screen === "daily" && !route.day && content.daily && Date.now() >= content.daily.endsAt;
  if (isNewDay) reloadScreen();
}

/** @param {DailyRoute} route */
async function askForDailyBoards({ board, day, page }) {
  const tops = await Promise.all(
    PRESET_NAMES.map((preset) =>
      ask({ type: "daily_top", preset, day, identity: identity(), page: preset === board ? page : 1 }, "daily_top"),
    ),
  );
  return { tops, endsAt: Date.now() + tops[0].seconds_left * 1000 };
}

/** @param {RecordingRoute} route */
async function loadRecording(route) {
  const recording = route.recording === undefined ? openedFile : await get(`v1/recordings/${route.recording}`);
  if (state.route !== route) return;
  if (!recording) return navigate(HOME, "replaceState");
  board.reset();
  change(state, { playback: new Playback(recording) });
}

/** @param {Recording} recording */
export function showRecordingFile(recording) {
  openedFile = recording;
  navigate({ screen: "recording" });
}
