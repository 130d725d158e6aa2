// Brings the page in line with its address, on arrival, after a link and after Back or Forward.

/** @import { Recording } from "../protocol" */
/** @import { Route } from "../state/route.js" */
import { board } from "../board/board.js";
import { Playback } from "../model/playback.js";
import { explain, Unreachable } from "../net/failure.js";
import { get } from "../net/http.js";
import { currentRoute, HOME, linkTo, navigate } from "../state/route.js";
import { change, state } from "../state/store.js";
import { loadLists } from "./lists.js";
import { abandon, endVisit, enterRoom, startVisit } from "./visit.js";

const RETRY_MS = 2000;

/** A file can't be named in an address, so Forward finds the latest one here. @type {Recording | undefined} */
let openedFile;

export async function followAddress() {
  const route = currentRoute();
  const isNewScreen = route.screen !== state.route.screen;
  change(state, { route, playback: undefined, dialog: undefined, loading: "" });
  change(state.home, { error: "", fileError: "" });
  if (isNewScreen) scrollTo(0, 0);
  if (route.screen === "room" && state.visit?.client.room.code === route.room) return;
  endVisit();
  if (route.screen === "home") return loadLists();

  change(state, { loading: "Loading…" });
  const error = await loadWhenReachable(route).then(() => "", explain);
  if (state.route !== route) return;
  change(state, { loading: "" });
  change(state.home, { error });
  if (error) loadLists();
}

/** A reload during an outage should end up where the player was. @param {Exclude<Route, { screen: "home" }>} route */
async function loadWhenReachable(route) {
  while (state.route === route) {
    try {
      return await load(route);
    } catch (error) {
      if (!(error instanceof Unreachable) || state.route !== route) throw error;
      change(state, { loading: "The server can't be reached. Trying again…" });
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** @param {Exclude<Route, { screen: "home" }>} route */
async function load(route) {
  if (route.screen === "room") {
    const arrival = await enterRoom(route.room, route.watch);
    if (state.route !== route) return abandon(arrival);
    history.replaceState(null, "", linkTo({ ...route, room: arrival.joined.room }));
    return void startVisit(arrival);
  }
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
