// Totals, charts and the latest matches.

/** @import { Route } from "../core/route.js" */
/** @import { View } from "../core/screen.js" */
/** @import { Bucket, Game, Match, Page, Stats } from "../core/types.js" */
/** @import { Chart } from "../parts/chart.js" */
import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { compact, count, date, duration } from "../core/format.js";
import { link } from "../core/route.js";
import { chart } from "../parts/chart.js";
import { gameMenu, recentGames, segments } from "../parts/controls.js";
import { card, heading, tiles } from "../parts/layout.js";
import { matchTable } from "../parts/matches.js";
import { queueSection } from "../parts/queue.js";
import { runTheDemo } from "../parts/states.js";

const periods = [
  { name: "hour", label: "Hour", interval: "minute", buckets: 60, seconds: 3600 },
  { name: "day", label: "Day", interval: "hour", buckets: 24, seconds: 86400 },
  { name: "month", label: "Month", interval: "day", buckets: 30, seconds: Infinity },
];

const fewestPoints = 12;
const roundSeconds = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600, 43200, 86400];

/**
 * @param {Route} route
 * @returns {Promise<View>}
 */
export async function overviewView(route) {
  const { game } = route.query;
  /** @type {[Game[], Page<Match>]} */
  const [games, latest] = await Promise.all([recentGames(), get("/matches", { game, limit: 8 })]);
  if (!latest.items.length) {
    const actions = games.length > 0 && gameMenu(route, games);
    return {
      title: "Overview",
      content: [heading("Overview", { actions }), queueSection(), h("div.card", null, runTheDemo("No matches yet"))],
    };
  }

  // Unless the link says otherwise, the period is the shortest that holds everything.
  const oldest = games.find(({ address }) => address === game) ?? games.at(-1);
  const history = latest.items[0].opened - (oldest?.registered ?? 0);
  const period =
    periods.find(({ name }) => name === route.query.period) ?? periods.filter(({ seconds }) => history < seconds)[0];
  /** @type {Stats} */
  const stats = await get("/stats", { game, interval: period.interval, buckets: period.buckets });
  const lastDay = date(stats.series.at(-1)?.time ?? 0, {
    dateStyle: "medium",
    timeZone: period.interval === "day" ? "UTC" : undefined,
  });

  const shown = game ? latest.items : games;
  const modes = {
    proved: stats.rounds > 0 || shown.some(({ onChain }) => !onChain),
    onChain: stats.turns > 0 || shown.some(({ onChain }) => onChain),
  };
  const choices = periods.map(({ name, label }) => /** @type {[string, string]} */ ([name, label]));
  return {
    title: "Overview",
    concerns: (notice) => !game || notice.game === latest.items[0].game,
    content: [
      heading("Overview", {
        below: `Totals are for all time. Charts end at the latest event, on ${lastDay}.`,
        actions: [gameMenu(route, games), segments(route, "period", "Period", choices, period.name)],
      }),
      totals(stats, modes),
      h("div.charts", null, charts(stats, period.interval, modes)),
      queueSection(),
      card("Latest matches", h("a", { href: link("/matches", { game }) }, "All matches"), matchTable(latest.items)),
    ],
  };
}

/** @param {number[]} values */
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @typedef {{proved: boolean, onChain: boolean}} Modes those of the games that are shown */

/**
 * @param {Stats} stats
 * @param {Modes} modes
 */
function totals({ matches, rounds, ticks, turns, players, games, l2Gas }, modes) {
  const open = (matches.joining ?? 0) + (matches.playing ?? 0);
  /** @type {Parameters<typeof tiles>[0]} */
  const played = [];
  if (modes.proved) played.push(["Rounds proved", count(rounds), count(ticks, "tick")]);
  if (modes.onChain) played.push(["Turns on chain", count(turns), "each run by a transaction"]);
  return tiles([
    ["Matches", count(sum(Object.values(matches))), `${count(open)} in progress`],
    ...played,
    ["Players", count(players), `in ${count(games, "game")}`],
    l2Gas ? ["L2 gas", compact(l2Gas), "in all transactions"] : ["L2 gas", "None", "this ledger charges no gas"],
  ]);
}

/**
 * @param {Stats} stats
 * @param {string} unit the name of its interval
 * @param {Modes} modes
 */
function charts({ series: whole, interval, l2Gas }, unit, modes) {
  // A young ledger's few points get the room of the empty ones before them.
  const first = whole.findIndex((bucket) => bucket.matches || bucket.rounds || bucket.turns);
  const series = whole.slice(Math.max(0, Math.min(first, whole.length - fewestPoints)));
  const rounds = sum(series.map((bucket) => bucket.rounds));
  const matches = (/** @type {number} */ n) => count(n, "match", "matches");
  const noRounds = rounds ? undefined : "No round settled in this period.";

  const gas = (/** @type {number} */ n) => `${compact(n)} gas`;

  /** @type {(one: "round" | "turn", measure: (bucket: Bucket) => number, format: (value: number) => string) => Pick<Chart, "points" | "summary" | "format">} */
  const mean = (one, measure, format) => {
    const total = sum(series.map((bucket) => bucket[`${one}s`]));
    return {
      points: series.map((bucket) => ({ time: bucket.time, value: bucket[`${one}s`] ? measure(bucket) : null })),
      summary: total
        ? [
            format(sum(series.map((bucket) => bucket[`${one}s`] * measure(bucket))) / total),
            `mean of ${count(total, one)}`,
          ]
        : ["–", ""],
      format,
    };
  };

  return [
    chart({
      title: `Matches per ${unit}`,
      shape: "bars",
      interval,
      points: series.map((bucket) => ({ time: bucket.time, value: bucket.matches })),
      summary: [matches(sum(series.map((bucket) => bucket.matches))), "in this period"],
      format: matches,
      formatAxis: compact,
    }),
    modes.proved &&
      chart({
        title: "Time to settle a round",
        shape: "line",
        interval,
        ...mean("round", (bucket) => bucket.settleSeconds, duration),
        formatAxis: (seconds) =>
          seconds % 60 ? `${seconds} s` : seconds % 3600 ? `${seconds / 60} min` : `${seconds / 3600} h`,
        steps: roundSeconds,
        blank: noRounds,
      }),
    modes.proved &&
      chart({
        title: modes.onChain ? "L2 gas per proved round" : "L2 gas per round",
        shape: "line",
        interval,
        ...mean("round", (bucket) => bucket.roundGas, gas),
        formatAxis: compact,
        blank: noRounds,
        ...(!l2Gas && {
          summary: ["No gas", ""],
          blank: "This ledger charges no gas. On Starknet, each round's cost shows here.",
        }),
      }),
    modes.onChain &&
      chart({
        title: "L2 gas per turn",
        shape: "line",
        interval,
        ...mean("turn", (bucket) => bucket.turnGas, gas),
        formatAxis: compact,
        blank: series.some((bucket) => bucket.turns) ? undefined : "No round on chain ended in this period.",
      }),
  ];
}
