// The leaderboards, and the player's own games. The address says which list is shown.

/** @import { GameSummary } from "../../protocol" */
/** @import { ResultsQuery } from "../../state/route.js" */
import { openRecordingFile } from "../../actions/home.js";
import { resultsQuery } from "../../actions/lists.js";
import { h } from "../../lib/dom.js";
import { navigate } from "../../state/route.js";
import { state } from "../../state/store.js";
import { WHERE_RECORDS_LIVE } from "../../text/progress.js";
import { describeDetails, describeOutcome } from "../../text/results.js";
import { capitalised, dateOf, describeBoard, describeGame } from "../../text/words.js";
import { PRESET_CHOICES, START_RULES } from "../board-picker.js";
import { button, errorMessage, fileButton, menu } from "../controls.js";
import { leaderboardEntry, pager, watchLink } from "../leaderboard.js";

const PAGE_LENGTH = 50;
/** @type {[ResultsQuery["list"], string][]} */
const LISTS = [
  ["solo", "Best solo"],
  ["team", "Best teams"],
  ["own", "Your games"],
];

export function resultsView() {
  const query = resultsQuery();
  const { games, hasMore, error } = state.home.results;
  /** @param {Partial<ResultsQuery>} fields */
  const show = (fields) => navigate({ screen: "home", results: { ...query, page: 1, ...fields } }, "replaceState");
  const isOwn = query.list === "own";
  const emptyNote = isOwn
    ? `Games that you finish in this browser are listed here. ${WHERE_RECORDS_LIVE}`
    : "Nobody has set a time here yet.";
  const firstRank = (query.page - 1) * PAGE_LENGTH + 1;
  return h(
    "section.card.list",
    {},
    h(
      "div.row.spaced",
      {},
      h("h2", {}, "Results"),
      fileButton("recording-file", "Play a saved recording…", openRecordingFile),
    ),
    errorMessage(state.home.fileError),
    h(
      "div.row.even.tabs",
      {},
      LISTS.map(([list, label]) =>
        button(`#list-${list}`, label, () => show({ list }), { ariaPressed: `${list === query.list}` }),
      ),
    ),
    !isOwn &&
      h(
        "div.row.even",
        {},
        menu("#results-board", query.board, PRESET_CHOICES, (board) => show({ board }), { ariaLabel: "Board" }),
        menu(
          "#results-start",
          query.start,
          START_RULES.map(([rule, label]) => [rule, `First click ${label.toLowerCase()}`]),
          (start) => show({ start }),
          { ariaLabel: "First click" },
        ),
      ),
    h(
      "ol#results",
      {},
      games?.map((game, index) => (isOwn ? ownGame(game) : rankedGame(game, firstRank + index))),
    ),
    h("p#results-note.quiet", {}, error ?? (games ? games.length === 0 && emptyNote : "Loading…")),
    pager(query.page, hasMore, (page) => show({ page })),
  );
}

/**
 * @param {GameSummary} game
 * @param {number} rank
 */
function rankedGame(game, rank) {
  const speed = game.rates ? ` · ${game.rates.bbbv_per_s.toFixed(2)} 3BV/s` : "";
  return leaderboardEntry(game, rank, `3BV ${game.bbbv}${speed} · ${dateOf(game)}`);
}

/** @param {GameSummary} game */
function ownGame(game) {
  const title = h(
    "span",
    {},
    `${capitalised(describeOutcome(game, game))} · ${game.daily ? `Daily board · ${describeBoard(game)}` : describeGame(game)}`,
  );
  return h(
    "li",
    { key: game.game },
    h("div", {}, title, h("span.quiet", {}, `${dateOf(game)} · ${describeDetails(game)}`)),
    watchLink(game),
  );
}
