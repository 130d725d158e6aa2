// The screen outside a room that the address stands for.

import { state } from "../state/store.js";
import { challengeView } from "./challenge.js";
import { dailyView } from "./daily.js";
import { homeView } from "./home/home.js";
import { playbackView } from "./playback.js";
import { racePlaybackView } from "./race-playback.js";
import { statsView } from "./stats/stats.js";
import { tableView } from "./tournament/screen.js";

export function screenView() {
  const { route, playback, content } = state;
  if (playback) return "racers" in playback ? racePlaybackView(playback) : playbackView(playback);
  if (content.table) return tableView(content.table);
  if (content.stats && route.screen === "stats") return statsView(content.stats, route);
  if (content.daily && route.screen === "daily") return dailyView(content.daily, route);
  if (content.challenge) return challengeView(content.challenge);
  return !state.loading && homeView();
}
