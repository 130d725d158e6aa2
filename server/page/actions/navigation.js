// Brings the page in line with its address, on arrival, after a link and after Back or Forward.

/** @import { Route } from "../state/route.js" */
import { explain, Failure, Refusal, Unreachable } from "../net/failure.js";
import { currentRoute, linkTo } from "../state/route.js";
import { change, state } from "../state/store.js";
import { loadDeferred, preloadDeferred, RETRY_MS } from "./deferred-script.js";
import { abandon, endVisit, enterRoom, startVisit } from "./visit.js";

export async function followAddress() {
  const route = currentRoute();
  const isNewScreen = route.screen !== state.route.screen;
  change(state, { route, playback: undefined, dialog: undefined, loading: "" });
  change(state.home, { error: "", fileError: "" });
  if (isNewScreen) scrollTo(0, 0);
  // A screen stays in place while another of its lists loads.
  if (isNewScreen || "id" in route) change(state, { content: {} });
  change(state.content, { error: "" });
  if (route.screen === "room" && state.visit?.client.room.code === route.room) return;
  endVisit();

  if (route.screen !== "home") change(state, { loading: "Loading…" });
  const { error, canRetry } = await loadWhenReachable(route).then(
    () => ({ error: "", canRetry: false }),
    (failure) => ({ error: explain(failure), canRetry: mayPass(failure, route) }),
  );
  preloadDeferred();
  if (state.route !== route) return;
  change(state, { loading: "" });
  change(state.home, { error, canRetry });
  if (!error) return;
  change(state, { content: {} });
  state.deferred?.loadLists();
}

/**
 * A room may be unlocked and a busy server may recover, but a broken link or a hidden recording stays as it is.
 * @param {unknown} failure
 * @param {Route} route
 */
function mayPass(failure, route) {
  if (!(failure instanceof Refusal)) return !(failure instanceof Failure);
  return route.screen === "room" || failure.code === "overloaded";
}

/** A reload during an outage should end up where the player was. @param {Route} route */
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

/** @param {Route} route */
async function load(route) {
  if (route.screen !== "room") return (await loadDeferred()).loadScreen(route);
  const arrival = await enterRoom(route.room, route.watch);
  if (state.route !== route) return abandon(arrival);
  history.replaceState(null, "", linkTo({ ...route, room: arrival.joined.room }));
  startVisit(arrival);
}
