// Which view each address shows.

/** @import { Route } from "../core/route.js" */
/** @import { View } from "../core/screen.js" */
import { h } from "../core/dom.js";
import { homeButton, message } from "../parts/states.js";
import { findView } from "./find.js";
import { gameView } from "./game.js";
import { gamesView } from "./games.js";
import { leaderboardView } from "./leaderboard.js";
import { matchView } from "./match.js";
import { matchesView } from "./matches.js";
import { overviewView } from "./overview.js";
import { playerView } from "./player.js";
import { replayView } from "./replay.js";

/** @type {[pattern: RegExp, section: string, view: (route: Route, ...parts: string[]) => Promise<View>][]} */
const routes = [
  [/^\/$/, "/", overviewView],
  [/^\/matches$/, "/matches", matchesView],
  [/^\/matches\/(0x[\da-f]+)$/i, "/matches", matchView],
  [/^\/matches\/(0x[\da-f]+)\/rounds\/(\d+)\/replay$/i, "/matches", replayView],
  [/^\/leaderboard$/, "/leaderboard", leaderboardView],
  [/^\/players\/(0x[\da-f]+)$/i, "/leaderboard", playerView],
  [/^\/games$/, "/games", gamesView],
  [/^\/games\/(0x[\da-f]+)$/i, "/games", gameView],
  [/^\/find$/, "", findView],
];

/** @param {Route} route */
export function viewOf(route) {
  for (const [pattern, section, view] of routes) {
    const found = pattern.exec(route.path);
    if (found) return { section, load: () => view(route, ...found.slice(1)) };
  }
  const advice = h("p", null, "Check the link, or paste an id into the box above.");
  return { section: "", load: async () => message("search", "No such page", advice, homeButton()) };
}
