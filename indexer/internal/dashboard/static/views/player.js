// One key's record and matches.

/** @import { Route } from "../core/route.js" */
/** @import { View } from "../core/screen.js" */
/** @import { Game, Match, Page, Player } from "../core/types.js" */
import { find, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { ago, count, percent, shorten } from "../core/format.js";
import { amend, link } from "../core/route.js";
import { gameMenu, pager, recentGames } from "../parts/controls.js";
import { avatar } from "../parts/icons.js";
import { fullId, idLink } from "../parts/ids.js";
import { card, heading, tiles } from "../parts/layout.js";
import { matchTable } from "../parts/matches.js";
import { empty } from "../parts/states.js";
import { finished } from "./leaderboard.js";

/**
 * @param {Route} route
 * @param {string} written the key, as the link has it
 * @returns {Promise<View>}
 */
export async function playerView(route, written) {
  const { game, cursor } = route.query;
  const key = `0x${written.slice(2).toLowerCase().padStart(64, "0")}`;
  /** @type {[Game[], Page<Match>, Player | null]} */
  const [games, page, player] = await Promise.all([
    recentGames(),
    get("/matches", { player: key, game, cursor, limit: 25 }),
    find(`/players/${key}`, { game }),
  ]);

  const none = game
    ? empty(
        "No matches of this game",
        "This key has joined none.",
        h("a.button", { href: amend(route, { game: null }) }, "Show all games"),
      )
    : empty(
        "No matches",
        "This key has joined no match on this ledger. Check that it is a player's key, and not an account.",
      );
  const account = player?.account;
  return {
    title: `Player ${shorten(key)}`,
    content: [
      heading([avatar(key), `Player ${shorten(key)}`], {
        trail: [["Leaderboard", link("/leaderboard", { game })]],
        below: fullId(key, "player's key"),
        actions: gameMenu(route, games),
      }),
      player && record(player),
      card(
        "Matches",
        account && ["Vouched for by ", idLink(account, link("/matches", { account }))],
        page.items.length ? matchTable(page.items, key) : none,
      ),
      pager(route, page.next),
    ],
  };
}

/** @param {Player} player */
function record(player) {
  return tiles([
    ["Matches", count(player.matches), `${count(player.abandoned)} abandoned`],
    ["Won", count(player.won), `${count(player.lost)} lost, ${count(player.drawn)} drawn`],
    ["Win rate", percent(player.won, finished(player)), `of ${count(finished(player))} finished`],
    ["Rounds won", count(player.roundsWon), ["last seen ", ago(player.lastSeen)]],
  ]);
}
