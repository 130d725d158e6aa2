// A whole race, with its boards side by side.

/** @import { Game } from "../model/game.js" */
/** @import { RacePlayback } from "../model/race-playback.js" */
import { h } from "../lib/dom.js";
import { describeWinner, ordinal, RACER_ENDINGS } from "../text/results.js";
import { clock, dateOf, describeGame, seconds, sideName } from "../text/words.js";
import { boardGrid, racerEntry } from "./board-grid.js";
import { brand, link, settingsButton } from "./controls.js";
import { countersView } from "./stage.js";
import { transport } from "./transport.js";

/** @typedef {RacePlayback["racers"][number]} Racer */

const ZERO = "0".charCodeAt(0);
const EIGHT = "8".charCodeAt(0);

/** How many safe cells were open after a move. @type {WeakMap<object, number>} */
const openAfter = new WeakMap();

/** @param {RacePlayback} race */
export const racePlaybackView = (race) =>
  h(
    "div#race.board-screen",
    {},
    h("header", {}, brand(), countersView([["clock", "Time", clock(race.timeMs)]]), h("div.row", {}, settingsButton())),
    h("main", {}, transport(race), boardGrid(race.racers.map(gridEntry))),
    h("aside", {}, resultCard(race)),
  );

/** How much of a board is open. @param {Game} game */
function openPart({ lastMove, cells, mines }) {
  if (!lastMove) return 0;
  const open = openAfter.get(lastMove) ?? cells.filter((code) => code >= ZERO && code <= EIGHT).length;
  openAfter.set(lastMove, open);
  return open / (cells.length - mines);
}

/**
 * @param {Racer} racer
 * @param {number} key
 */
function gridEntry({ playback: { game, played, moves, recording }, side }, key) {
  const ending = played === moves.length ? side[0].ending : undefined;
  const status = ending === "cleared" ? "won" : ending === "mine" ? "out" : "playing";
  return racerEntry({ key, game, side }, { part: openPart(game), status, timeMs: recording.result.time_ms });
}

/** @param {RacePlayback} race */
function resultCard({ result, racers }) {
  const summary = racers[0]?.playback.recording.summary;
  const entries = racers.map(({ playback: { recording }, side }) => {
    const [{ place, ending }] = side;
    const how = ending === "cleared" ? seconds(recording.result.time_ms) : RACER_ENDINGS[ending];
    return h(
      "li",
      {},
      h("b", {}, ordinal(place)),
      h("div", {}, h("span", {}, sideName(side)), h("span.quiet", {}, how)),
      link("", { screen: "recording", recording: recording.summary.game }, "Watch ▸"),
    );
  });
  return h(
    "section#recorded.card.list",
    {},
    h("h1", {}, describeWinner(result)),
    summary && h("p", {}, `${describeGame(summary)} · ${dateOf(summary)}`),
    h("ol#places", {}, entries),
  );
}
