// A recording, on the same board that a room has.

/** @import { Playback } from "../model/playback.js" */
import { acceptChallenge, retryFile } from "../actions/home.js";
import { download, stepTo } from "../actions/playback.js";
import { challengeFriend } from "../actions/sharing.js";
import { h } from "../lib/dom.js";
import { state } from "../state/store.js";
import { describeGamble, isForcedGuess } from "../text/advice.js";
import { describeDetails, describeRecorded } from "../text/results.js";
import { capitalised, clock, describeCell, describeGame, isolated, namesOf, seconds } from "../text/words.js";
import { brand, button, errorMessage, link, settingsButton } from "./controls.js";
import { figuresView } from "./figures.js";
import { countersView, minimapCard, stageView, viewTools } from "./stage.js";
import { transport } from "./transport.js";

const VERBS = {
  reveal: "opened",
  chord: "opened around",
  flag: "flagged",
  question: "put a question mark on",
  unmark: "took the mark off",
};
/** A very long game would otherwise slow every frame down. */
const LISTED_GAMBLES = 200;

/** @param {Playback} playback */
export function playbackView(playback) {
  const { game } = playback;
  const counters = countersView([
    ["mines", "Mines left", game.minesLeft.toLocaleString()],
    ["clock", "Time", clock(playback.timeMs)],
  ]);
  return h(
    "div#playback.board-screen",
    {},
    h("header", {}, brand(), counters, h("div.row", {}, settingsButton())),
    h("main", {}, transport(playback), stageView(game), h("div.tools", {}, viewTools(game))),
    h(
      "aside",
      {},
      h("p#move.card", {}, describeLatestMove(playback)),
      summaryCard(playback),
      gamblesCard(playback),
      minimapCard(),
    ),
  );
}

/** @param {Playback} playback */
function describeLatestMove({ latestMove, played, moves, members, recording }) {
  if (!latestMove) return "Before the first move.";
  const { by, action, at, gamble, unjudged } = latestMove;
  const name = isolated(members.get(by)?.name ?? "Someone");
  const verdict = gamble ? describeGamble(gamble) : unjudged ? "This position was too hard to judge." : "";
  return `Move ${played} of ${moves.length}${recording.truncated ? "+" : ""}: ${name} ${VERBS[action]} ${describeCell(at)}. ${verdict}`;
}

/** @param {Playback} playback */
function summaryCard(playback) {
  const { recording } = playback;
  const { summary, result } = recording;
  const names = summary.places ? "" : `Played by ${namesOf(summary.players)}. `;
  return h(
    "section#recorded.card",
    {},
    h("h1", {}, capitalised(describeRecorded(recording))),
    h("p", {}, describeGame(summary)),
    summary.mode !== "duel" && figuresView(result),
    h("p.quiet", {}, names, describeDetails(summary)),
    summary.mode === "race" &&
      summary.match &&
      link("#whole-race", { screen: "race", id: summary.match }, "Watch the whole race"),
    playAgainActions(playback),
    errorMessage(state.content.error),
    h(
      "p.row.spaced",
      {},
      button("#export-json.link", "Save as JSON", () =>
        download(`${summary.game}.json`, `${JSON.stringify(recording)}\n`),
      ),
      playback.firstCell &&
        button("#export-judge.link", "Save as judge input", () =>
          download(`${summary.game}.in`, playback.toJudgeInput()),
        ),
    ),
  );
}

/** @param {Playback} playback */
function playAgainActions(playback) {
  const { recording } = playback;
  const isFromFile = state.route.screen === "recording" && !state.route.recording;
  const retry = () => (isFromFile ? retryFile(playback) : acceptChallenge(recording));
  return (
    recording.layout.length > 0 &&
    h(
      "p.row.spaced",
      {},
      button("#retry-board.link", "Retry this board", retry),
      !isFromFile &&
        button("#challenge-friend.link", "Challenge a friend", () => challengeFriend(recording.summary.game)),
    )
  );
}

/** @param {Playback} playback */
function gamblesCard(playback) {
  const entries = playback.gambles.slice(0, LISTED_GAMBLES).map(({ gamble, time_ms, number }) => {
    const label = `${seconds(time_ms, 1)}: ${isForcedGuess(gamble) ? "a forced guess" : "an avoidable risk"}`;
    return h(
      isForcedGuess(gamble) ? "li.forced" : "li",
      {},
      button(".link", label, () => stepTo(playback, number)),
    );
  });
  const unlisted = playback.gambles.length - entries.length;
  return (
    entries.length > 0 &&
    h(
      "section.card",
      {},
      h("h2", {}, "Guesses and mistakes"),
      h("ol#gambles", {}, entries),
      unlisted > 0 && h("p.quiet", {}, `and ${unlisted} more`),
    )
  );
}
