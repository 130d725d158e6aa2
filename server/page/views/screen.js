// The screen outside a room that the address stands for.

import { state } from "../state/store.js";
import { homeView } from "./home/home.js";
import { playbackView } from "./playback.js";

export function screenView() {
  if (state.playback) return playbackView(state.playback);
  return !state.loading && homeView();
}
