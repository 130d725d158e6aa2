// The controls that play, pause and seek a recording or a whole race.

/** @import { Timeline } from "../model/timeline.js" */
import { seekTime, stepTo, togglePlaying } from "../actions/playback.js";
import { h } from "../lib/dom.js";
import { change } from "../state/store.js";
import { clock } from "../text/words.js";
import { button, menu, textField } from "./controls.js";

/** @type {[string, string][]} */
const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 32].map((speed) => [`${speed}`, `${speed}×`]);

/** @param {Timeline} playback */
export function transport(playback) {
  const slider = {
    type: "range",
    min: 0,
    max: playback.durationMs,
    ariaLabel: "Time",
    ariaValueText: clock(playback.timeMs),
  };
  return h(
    "div#transport",
    {},
    button("#step-back.icon.repeats", "‹", () => stepTo(playback, playback.played - 1), { ariaLabel: "Previous move" }),
    button("#play-pause.primary", playback.isPlaying ? "Pause" : "Play", () => togglePlaying(playback)),
    button("#step-on.icon.repeats", "›", () => stepTo(playback, playback.played + 1), { ariaLabel: "Next move" }),
    textField("#seek", `${Math.round(playback.timeMs)}`, (time) => seekTime(playback, Number(time)), slider),
    menu("#speed", `${playback.speed}`, SPEEDS, (speed) => change(playback, { speed: Number(speed) }), {
      ariaLabel: "Speed",
    }),
  );
}
