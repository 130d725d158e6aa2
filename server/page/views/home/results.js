// The leaderboards, and the player's own games. The address says which list is shown.

/** @import { GameSummary } from "../../protocol" */
/** @import { ResultsQuery } from "../../state/route.js" */
import { openRecordingFile } from "../../actions/home.js";
import { resultsQuery } from "../../actions/lists.js";
import { h } from "../../lib/dom.js";
import { navigate } from "../../state/route.js";
import { state } from "../../state/store.js";
import { describeDetails, describeOutcome } from "../../text/results.js";
import { capitalised, describeGame, isolated, seconds } from "../../text/words.js";
import { PRESET_CHOICES, START_RULES } from "../board-picker.js";
import { button, errorMessage, fileButton, link, menu } from "../controls.js";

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
    ? "Games that you finish in this browser are listed here."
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
      games?.map((game, index) => (isOwn ? ownGame(game) : leaderboardEntry(game, firstRank + index))),
    ),
    h("p#results-note.quiet", {}, error ?? (games ? games.length === 0 && emptyNote : "Loading…")),
    (hasMore || query.page > 1) &&
      h(
        "div.row.even",
        {},
        button("#previous-page", "Previous", () => show({ page: query.page - 1 }), { disabled: query.page === 1 }),
        button("#next-page", "Next", () => show({ page: query.page + 1 }), { disabled: !hasMore }),
      ),
  );
}

/** @param {GameSummary} game */
const dateOf = ({ finished }) => new Date(finished * 1000).toLocaleDateString(undefined, { dateStyle: "medium" });

/** @param {GameSummary} game */
const watchLink = (game) => link(".time", { screen: "recording", recording: game.game }, seconds(game.time_ms), " ▸");

/**
 * @param {GameSummary} game
 * @param {number} rank
 */
function leaderboardEntry(game, rank) {
  const names = game.players.flatMap(({ name, tag }, index) => [
    index > 0 && ", ",
    isolated(name),
    tag && h("small", {}, ` #${tag}`),
  ]);
  const speed = game.rates ? ` · ${game.rates.bbbv_per_s.toFixed(2)} 3BV/s` : "";
  return h(
    game.yours ? "li.yours" : "li",
    { key: game.game },
    h("b", {}, `${rank}`),
    h(
      "div",
      {},
      h("span", {}, names, game.yours && h("mark", {}, "You")),
      h("span.quiet", {}, `3BV ${game.bbbv}${speed} · ${dateOf(game)}`),
    ),
    watchLink(game),
  );
}

/** @param {GameSummary} game */
function ownGame(game) {
  const title = h("span", {}, `${capitalised(describeOutcome(game, game))} · ${describeGame(game)}`);
  return h(
    "li",
    { key: game.game },
    h("div", {}, title, h("span.quiet", {}, `${dateOf(game)} · ${describeDetails(game)}`)),
    watchLink(game),
  );
}
