// The parts that all lists of finished games share.

import { h } from "../lib/dom.js";
import { hasDayEnded } from "../model/days.js";
import { isolated, seconds } from "../text/words.js";
import { button, link } from "./controls.js";

/** @typedef {{ game: string, time_ms: number, daily?: string | null }} TimedGame */

/** A game's time, as a link to its recording unless that is still hidden. @param {TimedGame} game */
export const watchLink = ({ game, time_ms, daily }) =>
  daily && !hasDayEnded(daily)
    ? h("span.time", { title: "The recording opens when the day ends." }, seconds(time_ms))
    : link(".time", { screen: "recording", recording: game }, seconds(time_ms), " ▸");

/**
 * @param {TimedGame & { players: { name: string, tag?: string | null }[], yours?: boolean }} game
 * @param {number} rank
 * @param {string} [details]
 */
export function leaderboardEntry(game, rank, details) {
  const names = game.players.flatMap(({ name, tag }, index) => [
    index > 0 && ", ",
    isolated(name),
    tag && h("small", {}, ` #${tag}`),
  ]);
  return h(
    game.yours ? "li.yours" : "li",
    { key: game.game },
    h("b", {}, `${rank}`),
    h("div", {}, h("span", {}, names, game.yours && h("mark", {}, "You")), details && h("span.quiet", {}, details)),
    watchLink(game),
  );
}

/**
 * The buttons that turn a list's pages, if it has more than one.
 * @param {number} page
 * @param {boolean | undefined} hasMore
 * @param {(page: number) => void} turnTo
 */
export const pager = (page, hasMore, turnTo) =>
  (hasMore || page > 1) &&
  h(
    "div.row.even",
    {},
    button("#previous-page", "Previous", () => turnTo(page - 1), { disabled: page === 1 }),
    button("#next-page", "Next", () => turnTo(page + 1), { disabled: !hasMore }),
  );
