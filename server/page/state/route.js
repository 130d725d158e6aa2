// Which screen the address stands for. Whatever Back or a reload should bring back is in the address.

/** @import { Preset, Start } from "../protocol" */
import { PRESET_NAMES } from "../model/presets.js";
import { addressOf, ROOT } from "../net/http.js";

/** @typedef {{ list: "solo" | "team" | "own", board: Preset, start: Start, page: number }} ResultsQuery */
/** @typedef {{ screen: "home", results: ResultsQuery }} HomeRoute */
/** @typedef {{ screen: "room", room: string, watch: boolean }} RoomRoute */
/** @typedef {{ screen: "recording", recording?: string }} RecordingRoute A recording from a file has no id. */
/** @typedef {{ screen: keyof typeof ID_PREFIXES, id: string }} IdRoute */
/** @typedef {{ screen: "stats", board?: string }} StatsRoute */
/** @typedef {{ screen: "daily", board: Preset, day?: string, page: number }} DailyRoute Without a day, it is today's. */
/** @typedef {HomeRoute | RoomRoute | RecordingRoute | IdRoute | StatsRoute | DailyRoute} Route */

/** What comes before the id in the address of each of these screens. */
const ID_PREFIXES = { challenge: "c", race: "m", table: "t" };
const ID_SCREENS = /** @type {IdRoute["screen"][]} */ (Object.keys(ID_PREFIXES));

/** @type {DailyRoute} */
export const DAILY = { screen: "daily", board: "beginner", page: 1 };

/** @type {HomeRoute} */
export const HOME = { screen: "home", results: { list: "solo", board: "beginner", start: "opening", page: 1 } };

export const currentRoute = () => routeOf(location.pathname.slice(ROOT.pathname.length), location.search);

/**
 * @param {string} path An address without the server's.
 * @returns {Route}
 */
export function routeOf(path, search = "") {
  const [kind, id] = path.split("/");
  const query = new URLSearchParams(search);
  // A link that ended a sentence may have been copied with its full stop.
  const bareId = id?.replace(/[^\w-].*/, "");
  if (kind === "r") return { screen: "room", room: bareId, watch: /[?&]watch\b/.test(search) };
  if (kind === "g") return { screen: "recording", recording: bareId };
  const screen = ID_SCREENS.find((name) => ID_PREFIXES[name] === kind);
  if (screen) return { screen, id: bareId };
  if (kind === "stats") return { screen: "stats", board: query.get("board") ?? undefined };
  if (query.has("file")) return { screen: "recording" };
  /** @type {<T>(name: string, choices: T[]) => T} */
  const oneOf = (name, choices) => choices.find((choice) => choice === query.get(name)) ?? choices[0];
  const wantedPage = Number(query.get("page"));
  const page = Number.isInteger(wantedPage) && wantedPage > 1 ? wantedPage : 1;
  const board = oneOf("board", PRESET_NAMES);
  if (kind === "daily") return { screen: "daily", board, day: query.get("day") ?? undefined, page };
  /** @type {ResultsQuery} */
  const results = {
    list: oneOf("list", ["solo", "team", "own"]),
    board,
    start: oneOf("start", ["opening", "no_guess", "safe"]),
    page,
  };
  return { screen: "home", results };
}

/** A route's address, without the server's. @param {Route} route */
export function pathOf(route) {
  if (route.screen === "room") return `r/${encodeURIComponent(route.room)}${route.watch ? "?watch" : ""}`;
  if (route.screen === "recording") return route.recording ? `g/${route.recording}` : "?file";
  if (route.screen === "home") return queryOf(route.results, HOME.results);
  if (route.screen === "daily") return `daily${queryOf(route, DAILY)}`;
  if (route.screen === "stats") return `stats${queryOf(route, { screen: "stats" })}`;
  return `${ID_PREFIXES[route.screen]}/${route.id}`;
}

/**
 * The query string for the fields that differ from their defaults.
 * @param {object} fields
 * @param {object} defaults
 */
function queryOf(fields, defaults) {
  const changed = Object.entries(fields).filter(([name, value]) => value !== Reflect.get(defaults, name));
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
