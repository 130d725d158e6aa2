// The controls of a recording.

/** @import { Timeline } from "../model/timeline.js" */
import { board } from "../board/board.js";
import { change, refresh } from "../state/store.js";

/** When the playing recording was last moved on. @type {{ playback: Timeline, at: number } | undefined} */
let lastFrame;

/** Moves a playing recording on by the time since the last frame. @param {Timeline} playback */
export function advance(playback) {
  const now = performance.now();
  const elapsedMs = lastFrame?.playback === playback ? now - lastFrame.at : 0;
  seekTime(playback, playback.timeMs + elapsedMs * playback.speed);
  playback.isPlaying = playback.played < playback.moves.length;
  lastFrame = { playback, at: now };
}

/**
 * @param {Timeline} playback
 * @param {number} timeMs
 */
export function seekTime(playback, timeMs) {
  const before = playback.played;
  playback.seekTime(timeMs);
  if (playback.played !== before) showLatestMove(playback);
  refresh();
}

/**
 * Pauses after this many moves.
 * @param {Timeline} playback
 * @param {number} count
 */
export function stepTo(playback, count) {
  playback.seekMove(count);
  showLatestMove(playback);
  change(playback, { isPlaying: false });
}

/** @param {Timeline} playback */
export function togglePlaying(playback) {
  if (playback.played === playback.moves.length) playback.seekMove(0);
  lastFrame = undefined;
  change(playback, { isPlaying: !playback.isPlaying });
}

/** @param {Timeline} playback */
function showLatestMove({ latestMove }) {
  if (latestMove) board.bringIntoView(latestMove.at);
}

/**
 * Offers text as a file to save.
 * @param {string} name
 * @param {string} text
 */
export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
