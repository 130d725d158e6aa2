// Draws the whole page from the state, once a frame at most.

/** @import { Scene } from "../board/painter.js" */
/** @import { Route } from "../state/route.js" */
import { shareCursor } from "../actions/moves.js";
import { advance } from "../actions/playback.js";
import { board } from "../board/board.js";
import { TAG_MS } from "../board/painter.js";
import { setTheme } from "../board/palette.js";
import { h, patch } from "../lib/dom.js";
import { ShownBoard } from "../model/shown-board.js";
import { HOME } from "../state/route.js";
import { changes, refresh, state } from "../state/store.js";
import { describeStatus } from "../text/status.js";
import { link } from "./controls.js";
import { roomView } from "./room/room.js";
import { NARROW_SCREEN } from "./stage.js";

const DARK_SCHEME = matchMedia("(prefers-color-scheme: dark)");
/** @type {Partial<Record<Route["screen"], string>>} */
const TITLES = {
  recording: "Recording",
  race: "Race",
  challenge: "Challenge",
  table: "Tournament",
  daily: "Daily board",
  stats: "Your statistics",
};
let isFrameDue = false;
let tickTimer = 0;

/** @param {HTMLElement} root */
export function renderInto(root) {
  changes.addEventListener("change", () => {
    // A hidden tab gets no frames, and that is when its title matters most.
    if (document.hidden) showTitle();
    if (isFrameDue) return;
    isFrameDue = true;
    requestAnimationFrame(() => {
      isFrameDue = false;
      render(root);
    });
  });
  for (const query of [DARK_SCHEME, NARROW_SCREEN]) query.addEventListener("change", refresh);
}

/** @param {HTMLElement} root */
function render(root) {
  const { visit, playback, dialog, preferences, deferred } = state;
  if (playback?.isPlaying) advance(playback);
  const deviceTheme = DARK_SCHEME.matches ? "dark" : "light";
  setTheme(preferences.theme === "auto" ? deviceTheme : preferences.theme);
  showTitle();

  const scene = currentScene();
  if (scene) board.show(scene.shown.game);
  let screen;
  if (visit) screen = scene ? roomView(visit, scene) : deferred?.wallView(visit);
  else screen = deferred?.screenView();
  patch(root, [screen || loadingView(), dialog && deferred?.dialogView(dialog, visit)]);
  scheduleTick(scene);
  if (!scene) return;

  board.canvas.ariaLabel = visit
    ? "Board. Arrow keys move, Enter opens a cell, and the Help button lists all keys."
    : "Recorded board. Space pauses, and the arrow keys step through the moves.";
  // The focus has nowhere to be once the screen or a dialog that held it is gone.
  if (document.activeElement === document.body) board.canvas.focus({ preventScroll: true });
  board.paint(scene);
  shareCursor();
}

const loadingView = () =>
  h("div#loading", {}, h("p", { role: "status" }, state.loading || "Loading…"), link("", HOME, "Go to the home page"));

function showTitle() {
  const client = state.visit?.client;
  const status = client
    ? describeStatus(client.room, client.shown).headline
    : !state.home.error && TITLES[state.route.screen];
  const title = status ? `${status} · Cosweep` : "Cosweep";
  if (document.title !== title) document.title = title;
}

/** The one board that the screen has, if it has exactly one. @returns {Scene | undefined} */
function currentScene() {
  const { visit, playback } = state;
  if (playback && "game" in playback)
    return { shown: new ShownBoard(playback.game), members: playback.members, isPlayable: false };
  if (!visit || visit.client.room.seesWall) return undefined;
  const { room } = visit.client;
  const shown = visit.rival ? new ShownBoard(visit.rival.game) : visit.client.shown;
  const isPlayable = !shown.game.isOver && !room.isWatching;
  return { shown, members: room.members, you: room.you, isPlayable, marksLastMove: room.mode === "duel" };
}

/** Has the page drawn again when time alone changes it: the clock, a countdown or a name tag. @param {Scene} [scene] */
function scheduleTick(scene) {
  const game = scene?.shown.game;
  const now = performance.now();
  const untilDeadline = (state.visit?.client.room.deadline ?? 0) - now;
  const delays = [
    state.visit && game?.isClockRunning ? 1000 - (game.elapsedMs % 1000) : 0,
    untilDeadline % 1000,
    ...Array.from(game?.cursors.values() ?? [], ({ since }) => since + TAG_MS - now),
  ].filter((delay) => delay > 0);
  clearTimeout(tickTimer);
  if (delays.length > 0) tickTimer = setTimeout(refresh, Math.min(...delays) + 1);
}
