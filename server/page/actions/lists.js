// Loads the home page's lists: public rooms, leaderboards and the player's own games.

/** @import { ResultsQuery } from "../state/route.js" */
import { explain } from "../net/failure.js";
import { get } from "../net/http.js";
import { ask } from "../net/socket.js";
import { identity, requireIdentity } from "../state/identity.js";
import { HOME, pathOf } from "../state/route.js";
import { change, state } from "../state/store.js";

/** The home page also stands in for a room or a recording that couldn't be opened. */
export const resultsQuery = () => (state.route.screen === "home" ? state.route : HOME).results;

export function loadLists() {
  void loadLobby();
  void loadResults();
}

export async function loadLobby() {
  if (state.route.screen !== "home" && !state.home.error) return;
  const lobby = await get("v1/rooms").then(
    ({ entries }) => ({ rooms: entries }),
    (error) => ({ error: explain(error) }),
  );
  change(state.home, { lobby });
}

async function loadResults() {
  const query = resultsQuery();
  const path = pathOf({ screen: "home", results: query });
  // The old list stays only while a fresh copy of the same one is on its way.
  if (state.home.results.path !== path) change(state.home, { results: { path } });
  const results = await askForResults(query).then(
    ({ entries, more }) => ({ games: entries, hasMore: more }),
    (error) => ({ error: explain(error) }),
  );
  if (state.home.results.path === path) change(state.home, { results: { path, ...results } });
}

/** The identity is a secret, so it goes over the socket and never into an address. @param {ResultsQuery} query */
async function askForResults({ list, board, start, page }) {
  if (list === "own") return ask({ type: "history", identity: requireIdentity(), page }, "results");
  return ask({ type: "top", preset: board, start, team: list === "team", page, identity: identity() }, "results");
}
