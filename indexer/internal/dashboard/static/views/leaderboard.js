// Players by rank, in one game or in all.

/** @import { Route } from "../core/route.js" */
/** @import { View } from "../core/screen.js" */
/** @import { Game, Page, Player } from "../core/types.js" */
import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { ago, count, percent } from "../core/format.js";
import { gameMenu, pager, recentGames } from "../parts/controls.js";
import { playerLink } from "../parts/ids.js";
import { heading, meter } from "../parts/layout.js";
import { runTheDemo } from "../parts/states.js";
import { table } from "../parts/table.js";

/** @param {Player} player */
export const finished = (player) => player.won + player.lost + player.drawn;

/**
 * @param {Route} route
 * @returns {Promise<View>}
 */
export async function leaderboardView(route) {
  const { game, cursor } = route.query;
  /** @type {[Game[], Page<Player>]} */
  const [games, page] = await Promise.all([recentGames(), get("/leaderboard", { game, cursor, limit: 25 })]);

  const ranking = table("Leaderboard", page.items, (player) => player.key, [
    { title: "Rank", style: "tight", cell: (player) => h("span.rank", { "data-rank": player.rank }, player.rank) },
    { title: "Player", cell: (player) => playerLink(player.key, game) },
    { title: "Won", style: "number", cell: (player) => h("b", null, count(player.won)) },
    { title: "Lost", style: "number", cell: (player) => count(player.lost) },
    { title: "Drawn", style: "number wide", cell: (player) => count(player.drawn) },
    { title: "Abandoned", style: "number wide", cell: (player) => count(player.abandoned) },
    { title: "Rounds won", style: "number wide", cell: (player) => count(player.roundsWon) },
    {
      title: "Win rate",
      style: "number wide",
      cell: (player) =>
        h(
          "span.share",
          null,
          meter(player.won, finished(player)),
          h("span", null, percent(player.won, finished(player))),
        ),
    },
    { title: "Last seen", style: "number wide muted", cell: (player) => ago(player.lastSeen) },
  ]);
  return {
    title: "Leaderboard",
    content: [
      heading("Leaderboard", { below: "By matches won, then by rounds won.", actions: gameMenu(route, games) }),
      h("div.card", null, page.items.length ? ranking : runTheDemo("Nobody is ranked yet")),
      pager(route, page.next),
    ],
  };
}
