// One game, from its description on the ledger: its systems, components and kinds of entity.

/** @import { Child } from "../core/dom.js" */
/** @import { Route } from "../core/route.js" */
/** @import { View } from "../core/screen.js" */
/** @import { FullGame } from "../core/types.js" */
import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { ago, count } from "../core/format.js";
import { link } from "../core/route.js";
import { tabs } from "../parts/controls.js";
import { fullId, name, rulesFact } from "../parts/ids.js";
import { developmentWarning, facts, heading } from "../parts/layout.js";
import { modeBadge } from "../parts/matches.js";
import { componentsPart, kindsPart } from "./components.js";
import { systemsPart } from "./systems.js";

/** @type {[tab: string, label: string, part: (game: FullGame, route: Route) => Child][]} */
const parts = [
  ["", "Systems", systemsPart],
  ["components", "Components", componentsPart],
  ["kinds", "Kinds", kindsPart],
];

/**
 * @param {Route} route
 * @param {string} address
 * @returns {Promise<View>}
 */
export async function gameView(route, address) {
  /** @type {FullGame} */
  const game = await get(`/games/${address}`);
  const { seats, minPlayers, wins } = game.description;
  const [tab, label, part] = parts.find(([tab]) => tab === route.query.tab) ?? parts[0];
  const query = { game: game.address };
  return {
    title: `${label} of ${game.name}`,
    concerns: (notice) => notice.game === game.address && notice.kind === "opened",
    content: [
      heading(name(game.name), {
        trail: [["Games", link("/games")]],
        beside: modeBadge(game),
        below: fullId(game.address, "game's address"),
        actions: [
          h("a.button", { href: link("/", query) }, "Charts"),
          h("a.button", { href: link("/matches", query) }, "Matches"),
          h("a.button", { href: link("/leaderboard", query) }, "Leaderboard"),
        ],
      }),
      game.development && developmentWarning(),
      h(
        "div.card",
        null,
        facts([
          ["Players", minPlayers < seats ? `${minPlayers} to ${seats}` : count(seats)],
          ["To win a match", count(wins, "round")],
          ["Matches", count(game.matches)],
          ["Registered", ago(game.registered)],
          rulesFact(game.onChain, game.key),
        ]),
      ),
      tabs(
        route,
        parts.map(([tab, label]) => [tab, label]),
        tab,
      ),
      h("div.part", { "data-key": tab }, part(game, route)),
    ],
  };
}
