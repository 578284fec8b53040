// Every game that is registered, newest first.

/** @import { Route } from "../core/route.js" */
/** @import { View } from "../core/screen.js" */
/** @import { Game, Page } from "../core/types.js" */
import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { ago, count } from "../core/format.js";
import { link } from "../core/route.js";
import { pager } from "../parts/controls.js";
import { id, name } from "../parts/ids.js";
import { badge, heading } from "../parts/layout.js";
import { modeBadge } from "../parts/matches.js";
import { runTheDemo } from "../parts/states.js";
import { table } from "../parts/table.js";

/**
 * @param {Route} route
 * @returns {Promise<View>}
 */
export async function gamesView(route) {
  /** @type {Page<Game>} */
  const page = await get("/games", { cursor: route.query.cursor, limit: 25 });
  const list = table("Games", page.items, (game) => game.address, [
    { title: "Game", cell: (game) => h("a", { href: link(`/games/${game.address}`) }, h("b", null, name(game.name))) },
    { title: "Address", cell: (game) => id(game.address, "game's address") },
    { title: "Mode", cell: modeBadge },
    page.items.some((game) => !game.onChain) && {
      title: "Verifying key",
      style: "wide",
      cell: (game) =>
        !game.onChain &&
        h("div.row", null, id(game.key, "verifying key's hash"), game.development && badge("Development", "warning")),
    },
    {
      title: "Matches",
      style: "number",
      cell: (game) => h("a", { href: link("/matches", { game: game.address }) }, count(game.matches)),
    },
    { title: "Registered", style: "number wide muted", cell: (game) => ago(game.registered) },
  ]);
  return {
    title: "Games",
    content: [
      heading("Games", { below: "Anyone can register a game under any name. Its address is what tells it apart." }),
      h("div.card", null, page.items.length ? list : runTheDemo("No games yet")),
      pager(route, page.next),
    ],
  };
}
