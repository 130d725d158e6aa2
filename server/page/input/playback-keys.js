// The keys while a recording plays. They work wherever the focus is, the slider included.

/** @import { Timeline } from "../model/timeline.js" */
import { stepTo, togglePlaying } from "../actions/playback.js";
import { state } from "../state/store.js";

/** @type {Record<string, ((playback: Timeline) => void) | undefined>} */
const ACTIONS = {
  " ": togglePlaying,
  ArrowLeft: (playback) => stepTo(playback, playback.played - 1),
  ArrowRight: (playback) => stepTo(playback, playback.played + 1),
  ArrowDown: (playback) => stepTo(playback, playback.played - 1),
  ArrowUp: (playback) => stepTo(playback, playback.played + 1),
  PageDown: (playback) => stepTo(playback, playback.played - 10),
  PageUp: (playback) => stepTo(playback, playback.played + 10),
  Home: (playback) => stepTo(playback, 0),
  End: (playback) => stepTo(playback, playback.moves.length),
};

export function attachPlaybackKeys() {
  addEventListener("keydown", (event) => {
    const action = ACTIONS[event.key];
    // The speed menu keeps the up and down arrows, and Alt with an arrow is the browser's Back.
    const isForMenu = event.target instanceof HTMLSelectElement && /Up|Down/.test(event.key);
    if (!action || !state.playback || state.dialog || isForMenu || event.altKey || event.metaKey) return;
    event.preventDefault();
    if (!event.repeat || event.key !== " ") action(state.playback);
  });
  // Firefox clicks a focused button when Space is released.
  addEventListener("keyup", (event) => state.playback && !state.dialog && event.key === " " && event.preventDefault());
}
