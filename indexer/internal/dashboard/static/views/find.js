// Finds a match, a game or a player from a whole id, from part of one, or from a game's name.

/** @import { Route } from "../core/route.js" */
/** @import { View } from "../core/screen.js" */
/** @import { Game, Match, Page, Player } from "../core/types.js" */
import { find, get, maxLimit } from "../core/api.js";
import { h } from "../core/dom.js";
import { currentRoute, link } from "../core/route.js";
import { recentGames } from "../parts/controls.js";
import { idLink, name } from "../parts/ids.js";
import { heading } from "../parts/layout.js";
import { homeButton, message } from "../parts/states.js";
import { table } from "../parts/table.js";

/** @typedef {{what: string, id: string, href: string, about?: string}} Hit */

/** @type {(match: Match) => Hit} */
const matchHit = ({ instance, gameName }) => ({
  what: "Match",
  id: instance,
  href: link(`/matches/${instance}`),
  about: gameName,
});
/** @type {(game: Game) => Hit} */
const gameHit = ({ address, name }) => ({ what: "Game", id: address, href: link(`/games/${address}`), about: name });
/** @type {(player: {key: string}) => Hit} */
const playerHit = ({ key }) => ({ what: "Player", id: key, href: link(`/players/${key}`) });

/**
 * @param {Route} route
 * @returns {Promise<View>}
 */
export async function findView(route) {
  const text = route.query.q?.trim().toLowerCase() ?? "";
  let hits = await exactly(text);
  if (!hits.length && text) hits = await partly(text);

  if (!hits.length) {
    const advice = `Paste the whole id of a match, game, player or account. Part of an id finds only the latest ${maxLimit} of each.`;
    const view = message("search", "Nothing found", h("p.mono", null, name(text)), h("p", null, advice), homeButton());
    return { ...view, concerns: () => false };
  }
  if (hits.length === 1 && JSON.stringify(currentRoute()) === JSON.stringify(route)) location.replace(hits[0].href);
  const list = table("Results", hits, (hit) => hit.href, [
    { title: "Kind", cell: (hit) => hit.what },
    { title: "Id", cell: (hit) => idLink(hit.id, hit.href) },
    { title: "Game", cell: (hit) => hit.about && name(hit.about) },
  ]);
  return {
    title: "Results",
    concerns: () => false,
    content: [heading("Results", { below: ["For ", name(text)] }), h("div.card", null, list)],
  };
}

/**
 * @param {string} text
 * @returns {Promise<Hit[]>}
 */
async function exactly(text) {
  // A felt is below 2^251 + 2^197.
  const digits = /^(?:0x)?0*([\da-f]{1,62}|[0-7][\da-f]{62})$/.exec(text)?.[1];
  if (!digits) return [];
  const id = `0x${digits.padStart(64, "0")}`;
  const [match, game, joined, vouched] = await Promise.all([
    find(`/matches/${id}`),
    find(`/games/${id}`),
    get("/matches", { player: id, limit: 1 }),
    get("/matches", { account: id, limit: 1 }),
  ]);
  const isSomeone = digits !== "0"; // as a filter, zero picks everyone
  return [
    match && matchHit(match),
    game && gameHit(game),
    isSomeone && joined.items.length && playerHit({ key: id }),
    isSomeone && vouched.items.length && { what: "Account", id, href: link("/matches", { account: id }) },
  ].filter(Boolean);
}

/**
 * Looks among the latest for the start of an id, an id as this dashboard shortens it, or a game's name.
 * @param {string} text
 */
async function partly(text) {
  /** @type {[Game[], Page<Match>, Page<Player>]} */
  const [games, matches, players] = await Promise.all([
    recentGames(),
    get("/matches", { limit: maxLimit }),
    get("/players", { limit: maxLimit }),
  ]);
  const [start, end = ""] = text.replace(/^(0x)?/, "0x").split(/…|\.{2,}/);
  const fits = (/** @type {Hit} */ { id }) => start.length > 2 && id.startsWith(start) && id.endsWith(end);
  return [
    ...games.map(gameHit).filter((hit) => fits(hit) || hit.about?.toLowerCase().includes(text)),
    ...matches.items.map(matchHit).filter(fits),
    ...players.items.map(playerHit).filter(fits),
  ];
}
