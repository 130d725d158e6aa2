// Loads what the screens outside a room show.

/** @import { Recording } from "../protocol" */
/** @import { RecordingRoute, Route } from "../state/route.js" */
import { board } from "../board/board.js";
import { Playback } from "../model/playback.js";
import { get } from "../net/http.js";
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
  }
}

/** Renews what changes while the player looks at it. */
export function refreshScreen() {
  if (!document.hidden) void loadLobby();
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
