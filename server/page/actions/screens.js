// Loads what the screens outside a room show.

/** @import { MatchGames, Recording } from "../protocol" */
/** @import { DailyRoute, IdRoute, RecordingRoute, Route } from "../state/route.js" */
/** @import { Content } from "../state/store.js" */
import { board } from "../board/board.js";
import { Playback } from "../model/playback.js";
import { PRESET_NAMES } from "../model/presets.js";
import { RacePlayback } from "../model/race-playback.js";
import { Refusal } from "../net/failure.js";
import { get } from "../net/http.js";
import { ask } from "../net/socket.js";
import { identity, requireIdentity } from "../state/identity.js";
import { HOME, navigate } from "../state/route.js";
import { change, state } from "../state/store.js";
import { loadLists, loadLobby } from "./lists.js";

export const REFRESH_MS = 4000;
const FETCHES_AT_ONCE = 4;
const DOWNLOAD_ATTEMPTS = 4;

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
    case "table":
      return show(route, { table: await get(`v1/tournaments/${route.id}`) });
    case "race":
      return loadRace(route);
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
  if (isNewDay || (content.table && !content.table.finished)) reloadScreen();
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

/** @param {IdRoute} route */
async function loadRace(route) {
  /** @type {MatchGames} */
  const { result, games } = await get(`v1/matches/${route.id}`);
  /** @type {Recording[]} */
  const recordings = [];
  const queue = games.entries();
  let loaded = 0;
  async function fetchRecordings() {
    for (const [index, { game }] of queue) {
      recordings[index] = await downloadInTurn(game);
      if (state.route !== route) return;
      if (state.loading) change(state, { loading: `Loading the boards: ${++loaded} of ${games.length}` });
    }
  }
  await Promise.all(Array.from({ length: FETCHES_AT_ONCE }, fetchRecordings));
  if (state.route === route) change(state, { playback: new RacePlayback(result, recordings) });
}

/**
 * A class behind one address shares its few downloads. The server has already waited when it says that it is busy.
 * @param {string} game
 * @returns {Promise<Recording>}
 */
async function downloadInTurn(game) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await get(`v1/recordings/${game}`);
    } catch (error) {
      const isBusy = error instanceof Refusal && error.code === "overloaded";
      if (!isBusy || attempt === DOWNLOAD_ATTEMPTS) throw error;
    }
  }
}

/** @param {Recording} recording */
export function showRecordingFile(recording) {
  openedFile = recording;
  navigate({ screen: "recording" });
}
