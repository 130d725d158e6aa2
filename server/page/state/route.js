// Which screen the address stands for. Whatever Back or a reload should bring back is in the address.

/** @import { Preset, Start } from "../protocol" */
import { PRESET_NAMES } from "../model/presets.js";
import { addressOf, ROOT } from "../net/http.js";

/** @typedef {{ list: "solo" | "team" | "own", board: Preset, start: Start, page: number }} ResultsQuery */
/** @typedef {{ screen: "home", results: ResultsQuery }} HomeRoute */
/** @typedef {{ screen: "room", room: string, watch: boolean }} RoomRoute */
/** @typedef {{ screen: "recording", recording?: string }} RecordingRoute A recording from a file has no id. */
/** @typedef {HomeRoute | RoomRoute | RecordingRoute} Route */

/** @type {HomeRoute} */
export const HOME = { screen: "home", results: { list: "solo", board: "beginner", start: "opening", page: 1 } };

/** @returns {Route} */
export function currentRoute() {
  const [kind, id] = location.pathname.slice(ROOT.pathname.length).split("/");
  const query = new URLSearchParams(location.search);
  // A link that ended a sentence may have been copied with its full stop.
  const bareId = id?.replace(/[^\w-].*/, "");
  if (kind === "r") return { screen: "room", room: bareId, watch: /[?&]watch\b/.test(location.search) };
  if (kind === "g") return { screen: "recording", recording: bareId };
  if (query.has("file")) return { screen: "recording" };
  /** @type {<T>(name: string, choices: T[]) => T} */
  const oneOf = (name, choices) => choices.find((choice) => choice === query.get(name)) ?? choices[0];
  const page = Number(query.get("page"));
  /** @type {ResultsQuery} */
  const results = {
    list: oneOf("list", ["solo", "team", "own"]),
    board: oneOf("board", PRESET_NAMES),
    start: oneOf("start", ["opening", "no_guess", "safe"]),
    page: Number.isInteger(page) && page > 1 ? page : 1,
  };
  return { screen: "home", results };
}

/** A route's address, without the server's. @param {Route} route */
export function pathOf(route) {
  if (route.screen === "room") return `r/${encodeURIComponent(route.room)}${route.watch ? "?watch" : ""}`;
  if (route.screen === "recording") return route.recording ? `g/${route.recording}` : "?file";
  const changed = Object.entries(route.results).filter(([name, value]) => value !== Reflect.get(HOME.results, name));
  return changed.length > 0 ? `?${new URLSearchParams(changed.map(([name, value]) => [name, `${value}`]))}` : "";
}

/** @param {Route} route */
export const linkTo = (route) => addressOf(pathOf(route));

/**
 * Goes to a route, which the page then follows as it does after Back.
 * @param {Route} route
 * @param {"pushState" | "replaceState"} how
 */
export function navigate(route, how = "pushState") {
  history[how](null, "", linkTo(route));
  dispatchEvent(new PopStateEvent("popstate"));
}
