// Every match, newest first, with filters.

/** @import { Route } from "../core/route.js" */
/** @import { View } from "../core/screen.js" */
/** @import { Game, Match, Page } from "../core/types.js" */
/** @import { Choice } from "../parts/controls.js" */
import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { capital, shorten } from "../core/format.js";
import { amend, link } from "../core/route.js";
import { gameMenu, menu, pager, recentGames } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { heading } from "../parts/layout.js";
import { matchTable, statuses } from "../parts/matches.js";
import { empty, runTheDemo } from "../parts/states.js";

/**
 * @param {Route} route
 * @returns {Promise<View>}
 */
export async function matchesView(route) {
  const { game, status, player, account, cursor } = route.query;
  /** @type {[Game[], Page<Match>]} */
  const [games, page] = await Promise.all([
    recentGames(),
    get("/matches", { game, status, player, account, cursor, limit: 25 }),
  ]);

  /** @type {Choice[]} */
  const choices = statuses.map((value) => [value, capital(value)]);
  const actions = [
    removable(route, "player"),
    removable(route, "account"),
    gameMenu(route, games),
    menu(route, "status", "Status", [["", "Any status"], ...choices]),
  ];
  const none =
    game || status || player || account || cursor
      ? empty(
          "No match fits",
          "Widen the filters to see more.",
          h("a.button", { href: link("/matches") }, "Clear the filters"),
        )
      : runTheDemo("No matches yet");
  return {
    title: "Matches",
    content: [
      heading("Matches", { below: "Newest first. A player's figure is the rounds that they won.", actions }),
      h("div.card", null, page.items.length ? matchTable(page.items) : none),
      pager(route, page.next),
    ],
  };
}

/**
 * Shows a filter by id, as a link that lifts it.
 * @param {Route} route
 * @param {string} filter
 */
function removable(route, filter) {
  const value = route.query[filter];
  if (!value) return null;
  const attributes = { href: amend(route, { [filter]: null }), title: `Remove the ${filter} filter` };
  return h("a.button", attributes, capital(filter), h("span.mono", null, shorten(value)), icon("close"));
}
