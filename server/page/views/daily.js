// The daily boards: the player's attempt and streak, and the leaderboard. The address says which board and day.

/** @import { DailyTop } from "../protocol" */
/** @import { DailyRoute } from "../state/route.js" */
/** @import { DailyBoards } from "../state/store.js" */
import { enterDaily } from "../actions/home.js";
import { h } from "../lib/dom.js";
import { addDays, hasDayEnded } from "../model/days.js";
import { PRESETS } from "../model/presets.js";
import { navigate } from "../state/route.js";
import { state } from "../state/store.js";
import { DAILY_RULES, describeAttempt, describeDay, hoursClock } from "../text/progress.js";
import { ordinal } from "../text/results.js";
import { capitalised, count, describeShape } from "../text/words.js";
import { button, errorMessage, link, tile } from "./controls.js";
import { copyBox } from "./copy-box.js";
import { msUntil } from "./countdown.js";
import { leaderboardEntry, pager } from "./leaderboard.js";
import { keyFigures, pageFrame } from "./page-frame.js";

/**
 * @param {DailyBoards} boards
 * @param {DailyRoute} route
 */
export function dailyView({ tops, endsAt }, route) {
  const top = tops.find(({ preset }) => preset === route.board) ?? tops[0];
  /** @param {Partial<DailyRoute>} fields */
  const show = (fields) => navigate({ ...route, page: 1, ...fields }, "replaceState");
  const tiles = tops.map((it) =>
    tile({ name: "preset", value: it.preset, checked: it === top }, capitalised(it.preset), describeAttempt(it), () =>
      show({ board: it.preset }),
    ),
  );
  const nextDay = addDays(top.day, 1);
  return pageFrame(
    "daily",
    h(
      "div.row.spaced",
      {},
      h("div", {}, h("h1", {}, "Daily board"), h("p#day.quiet", {}, `${describeDay(top.day)} (UTC)`)),
      h(
        "div.row",
        {},
        button("#day-before.repeats", "‹ Day before", () => show({ day: addDays(top.day, -1) })),
        button("#day-after.repeats", "Day after ›", () => show({ day: hasDayEnded(nextDay) ? nextDay : undefined }), {
          disabled: top.seconds_left > 0,
        }),
      ),
    ),
    h("fieldset.tiles", { ariaLabel: "Board" }, tiles),
    h(
      "div.panels",
      {},
      attemptCard(top, endsAt),
      leadersCard(top, (page) => show({ page })),
    ),
  );
}

/**
 * @param {DailyTop} top
 * @param {number} endsAt
 */
function attemptCard(top, endsAt) {
  const { own, preset, streak, best_streak } = top;
  const isToday = top.seconds_left > 0;
  const mayPlay = isToday && (!own || own.status === "playing");
  /** @type {[string, string, string][]} */
  const figures = [["Your streak", count(streak, "day"), `Best: ${count(best_streak, "day")}`]];
  if (own?.place) figures.unshift(["Your place", ordinal(own.place), `of ${count(top.players, "player")}`]);
  if (isToday) figures.push(["Next board in", hoursClock(msUntil(endsAt)), "At midnight, UTC"]);
  return h(
    "section#attempt.card",
    {},
    h("h2", {}, mayPlay ? `${capitalised(preset)}: ${describeShape(PRESETS[preset])}` : describeAttempt(top)),
    mayPlay && h("p", {}, own ? "Your attempt is unfinished, and its clock is running." : DAILY_RULES),
    mayPlay &&
      button("#play-daily.primary", own ? "Continue" : "Play", () => enterDaily(preset), {
        ariaBusy: `${state.home.isEntering}`,
      }),
    errorMessage(state.content.error),
    keyFigures(figures),
    own?.share && copyBox("share", "Your result, which tells nothing of the board", own.share),
    !isToday &&
      own?.game &&
      link("#own-recording", { screen: "recording", recording: own.game }, "Watch your recording"),
  );
}

/**
 * @param {DailyTop} top
 * @param {(page: number) => void} turnTo
 */
function leadersCard({ day, entries, players, page, more, seconds_left }, turnTo) {
  const isToday = seconds_left > 0;
  const emptyNote = isToday ? "Nobody has cleared this board yet." : "Nobody cleared this board.";
  return h(
    "section.card.list",
    {},
    h("div.row.spaced", {}, h("h2", {}, "Leaderboard"), h("span.quiet", {}, count(players, "player"))),
    h(
      "ol#leaders",
      {},
      entries.map((leader) => leaderboardEntry({ ...leader, players: [leader], daily: day }, leader.place)),
    ),
    h(
      "p#leaders-note.quiet",
      {},
      entries.length === 0 ? emptyNote : isToday && "The recordings open when the day ends.",
    ),
    pager(page, more, turnTo),
  );
}
