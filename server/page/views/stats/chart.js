// The chart of a player's progress on one board. Its places are percentages, so it fits any width while its
// labels keep their size.

/** @import { Period } from "../../protocol" */
import { h } from "../../lib/dom.js";
import { change, state } from "../../state/store.js";
import { dateOf, percentage, seconds } from "../../text/words.js";
import { button } from "../controls.js";
import { figuresTable } from "../page-frame.js";

/**
 * A figure that can be charted.
 * @typedef {object} Metric
 * @property {string} name
 * @property {string} axis
 * @property {(period: Period) => number | undefined} read
 * @property {(value: number) => string} format
 * @property {number} [most]
 */
/** @typedef {{ first: number, last: number, period: Period, value: number }} Point Games count from 1. */

/** @type {Metric[]} */
const METRICS = [
  {
    name: "Time",
    axis: "Mean time in seconds",
    read: ({ mean }) => (mean ? mean.time_ms / 1000 : undefined),
    format: (value) => seconds(value * 1000, 1),
  },
  {
    name: "Win rate",
    axis: "Games won, in %",
    read: ({ wins, games }) => (100 * wins) / games,
    format: (value) => percentage(value / 100),
    most: 100,
  },
  {
    name: "3BV/s",
    axis: "Mean 3BV a second",
    read: ({ mean }) => mean?.bbbv_per_s,
    format: (value) => value.toFixed(2),
  },
  {
    name: "Efficiency",
    axis: "Mean efficiency, in %",
    read: ({ mean }) => (mean ? 100 * mean.efficiency : undefined),
    format: (value) => percentage(value / 100),
  },
];
const MOST_STEPS = 5;

/** @param {Period[]} periods */
export function progressCard(periods) {
  const offered = METRICS.filter(({ read }) => periods.some((period) => read(period) !== undefined));
  const metric = offered.find(({ name }) => name === state.content.charted) ?? offered[0];
  const points = metric ? pointsOf(periods, metric) : [];
  const tabs = offered.map(({ name }) =>
    button("", name, () => change(state.content, { charted: name }), { ariaPressed: `${name === metric.name}` }),
  );
  return h(
    "section#progress.card",
    {},
    h("h2", {}, "Progress"),
    tabs.length > 1 && h("div.row.even.tabs", {}, tabs),
    points.length < 2
      ? h("p.quiet", {}, "The chart starts once there are two games to compare.")
      : [chart(points, metric), pointsTable(points, metric)],
  );
}

/**
 * @param {Period[]} periods
 * @param {Metric} metric
 * @returns {Point[]}
 */
function pointsOf(periods, { read }) {
  let played = 0;
  return periods.flatMap((period) => {
    const first = played + 1;
    played += period.games;
    const value = read(period);
    return value === undefined ? [] : [{ first, last: played, period, value }];
  });
}

/**
 * Round numbers from 0 up to at least `most`.
 * @param {number} most
 * @param {number} leastStep
 */
function ticksUpTo(most, leastStep) {
  const roughStep = Math.max(most / MOST_STEPS, leastStep);
  const power = 10 ** Math.floor(Math.log10(roughStep));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= roughStep) ?? 10);
  return Array.from({ length: Math.max(1, Math.ceil(most / step)) + 1 }, (_, index) => index * step);
}

/** @param {number} tick */
const tickLabel = (tick) => tick.toLocaleString(undefined, { notation: "compact", maximumFractionDigits: 2 });

/** @param {Point} point */
const gamesOf = ({ first, last }) =>
  first === last ? last.toLocaleString() : `${first.toLocaleString()}–${last.toLocaleString()}`;

/**
 * @param {Point[]} points
 * @param {Metric} metric
 */
function chart(points, { axis, format, most }) {
  const values = points.map(({ value }) => value);
  const gameTicks = ticksUpTo(points[points.length - 1].last, 1);
  const valueTicks = ticksUpTo(most ?? Math.max(...values), 0.01);
  const x = (/** @type {number} */ games) => `${(100 * games) / Math.max(...gameTicks)}%`;
  const y = (/** @type {number} */ value) => `${100 - (100 * value) / Math.max(...valueTicks)}%`;
  const summary =
    `${axis}, by games played. It goes from ${format(values[0])} to ${format(values[values.length - 1])}, ` +
    `and lies between ${format(Math.min(...values))} and ${format(Math.max(...values))}.`;
  return h(
    "figure#chart",
    { role: "img", ariaLabel: summary },
    h("p.axis", {}, axis),
    h(
      "svg",
      {},
      valueTicks.map((tick) => h("line.grid", { x1: 0, x2: "100%", y1: y(tick), y2: y(tick) })),
      valueTicks.map((tick) => h("text.value", { x: -10, y: y(tick) }, tickLabel(tick))),
      gameTicks.map((tick) => h("text.games", { x: x(tick), y: "100%", dy: 20 }, tickLabel(tick))),
      points.slice(1).map((to, index) => {
        const from = points[index];
        return h("line.trend", { x1: x(from.last), y1: y(from.value), x2: x(to.last), y2: y(to.value) });
      }),
      points.map(({ last, value }) => h("circle", { cx: x(last), cy: y(value), r: 3.5 })),
    ),
    h("p.axis.centred", {}, "Games played"),
  );
}

/**
 * @param {Point[]} points
 * @param {Metric} metric
 */
const pointsTable = (points, { name, format }) =>
  h(
    "details",
    {},
    h("summary", {}, "Show the chart as a table"),
    figuresTable(
      "#chart-table",
      ["Games", "Date", name],
      points.map((point) => [gamesOf(point), dateOf(point.period), format(point.value)]),
    ),
  );
