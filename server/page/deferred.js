// Starts the page's second script, which has all that a room's first frame can do without: the other screens,
// the dialogs, and some of a room's panels. The first script reaches them only through `state.deferred`.

/** @import { Visit } from "./state/store.js" */
import { compareResult } from "./actions/comparison.js";
import { loadLists } from "./actions/lists.js";
import { loadScreen, REFRESH_MS, refreshScreen } from "./actions/screens.js";
import { attachPlaybackKeys } from "./input/playback-keys.js";
import { rememberTable } from "./state/past-tables.js";
import { change, refresh, state } from "./state/store.js";
import { dialogView } from "./views/dialogs/dialog.js";
import { hostControls } from "./views/room/host-controls.js";
import { matchPanels } from "./views/room/match-panels.js";
import { wallView } from "./views/room/wall.js";
import { screenView } from "./views/screen.js";

/** @param {Visit} visit */
function followResults(visit) {
  compareResult(visit);
  rememberTable(visit.client.room);
}

attachPlaybackKeys();
addEventListener("fullscreenchange", refresh);
setInterval(refreshScreen, REFRESH_MS);

change(state, {
  deferred: { loadScreen, loadLists, screenView, dialogView, matchPanels, hostControls, wallView, followResults },
});
// The room may have a result by now, or the home page may stand in for a room that couldn't be entered.
if (state.visit) followResults(state.visit);
if (state.home.error) loadLists();
