// A player's statistics: all of their games, and then one board at a time. The address says which board.

/** @import { BoardStatistics, Performance, Statistics } from "../../protocol" */
/** @import { StatsRoute } from "../../state/route.js" */
import { openSettings } from "../../actions/dialogs.js";
import { h } from "../../lib/dom.js";
import { HOME, navigate } from "../../state/route.js";
import { WHERE_RECORDS_LIVE } from "../../text/progress.js";
import { count, dateOf, describeGame, percentage, seconds } from "../../text/words.js";
import { button, labelled, link, menu } from "../controls.js";
import { watchLink } from "../leaderboard.js";
import { figuresTable, keyFigures, pageFrame } from "../page-frame.js";
import { progressCard } from "./chart.js";

/** What sets a board apart from one with the usual first click. */
const START_NOTES = {
  opening: "",
  no_guess: " · no guessing",
  safe: " · safe first click",
  given: " · given or repeated boards",
};

/** @param {BoardStatistics} board */
const keyOf = ({ mode, rows, cols, mines, start }) => [mode, rows, cols, mines, start ?? "given"].join("-");

/** @param {BoardStatistics} board */
const nameOf = (board) => describeGame(board) + START_NOTES[board.start ?? "given"];

/**
 * @param {Statistics} stats
 * @param {StatsRoute} route
 */
export function statsView(stats, route) {
  const board = stats.boards.find((it) => keyOf(it) === route.board) ?? stats.boards[0];
  const otherDevice = button("#other-device.link", "Use one record on all your devices…", () =>
    openSettings({ showsIdentity: true }),
  );
  const title = h("div.row.spaced", {}, h("h1", {}, "Your statistics"), otherDevice);
  if (!board) return pageFrame("stats", title, emptyCard());
  /** @type {[string, string][]} */
  const choices = stats.boards.map((it) => [keyOf(it), `${nameOf(it)} (${count(it.games, "game")})`]);
  const show = (/** @type {string} */ key) => navigate({ screen: "stats", board: key }, "replaceState");
  return pageFrame(
    "stats",
    title,
    stats.boards.length > 1 && h("section#totals.card", {}, h("h2", {}, "All boards"), totalsView(stats)),
    h(
      "section#board-totals.card",
      {},
      labelled("Board", menu("#stats-board", keyOf(board), choices, show)),
      totalsView(board),
    ),
    h(
      "div.panels",
      {},
      progressCard(board.progress),
      h("div.column", {}, performanceCard(board), bestTimesCard(board)),
    ),
  );
}

const emptyCard = () =>
  h(
    "section#no-games.card.notice-card",
    {},
    h("h2", {}, "No games yet"),
    h("p", {}, "Finish a game, and your win rate, best times and progress will show here. You need no account."),
    h("p.quiet", {}, WHERE_RECORDS_LIVE),
    link(".button.primary", HOME, "Play a game"),
  );

/** @param {Statistics | BoardStatistics} totals */
function totalsView({ games, wins, abandoned, streak, best_streak, avoidable_losses, forced_losses }) {
  const judged = avoidable_losses + forced_losses;
  return keyFigures([
    ["Games", games.toLocaleString(), abandoned > 0 ? `${abandoned.toLocaleString()} left unfinished` : undefined],
    ["Win rate", percentage(wins / games), count(wins, "win")],
    ["Winning streak", streak.toLocaleString(), `Best: ${best_streak.toLocaleString()}`],
    [
      "Avoidable losses",
      judged > 0 ? `${avoidable_losses.toLocaleString()} of ${judged.toLocaleString()}` : "0",
      judged > 0 ? `${forced_losses.toLocaleString()} needed a guess` : undefined,
    ],
  ]);
}

/** @param {Performance} performance */
const figuresOf = ({ time_ms, bbbv_per_s, efficiency }) => [
  seconds(time_ms),
  bbbv_per_s.toFixed(2),
  percentage(efficiency),
];

/** @param {BoardStatistics} board */
const performanceCard = ({ best, mean }) =>
  h(
    "section#performance.card",
    {},
    h("h2", {}, "Speed and efficiency"),
    best &&
      mean &&
      figuresTable(
        "",
        ["Wins", "Time", "3BV/s", "Efficiency"],
        [
          ["Best", ...figuresOf(best)],
          ["Mean", ...figuresOf(mean)],
        ],
      ),
    h(
      "p.quiet",
      {},
      best
        ? "3BV is the fewest clicks that clear a board without chords, and efficiency is the 3BV over your clicks. "
        : "No time counts yet. ",
      "A time counts if you clear a new board alone, with one life and no hint or pause.",
    ),
  );

/** @param {BoardStatistics} board */
function bestTimesCard({ best_games }) {
  const entries = best_games.map((game, index) => {
    const details = `${game.bbbv_per_s.toFixed(2)} 3BV/s · ${percentage(game.efficiency)} efficiency`;
    return h(
      "li",
      {},
      h("b", {}, `${index + 1}`),
      h("div", {}, h("span", {}, dateOf(game)), h("span.quiet", {}, details)),
      watchLink(game),
    );
  });
  return entries.length > 0 && h("section.card.list", {}, h("h2", {}, "Best times"), h("ol#best-times", {}, entries));
}
