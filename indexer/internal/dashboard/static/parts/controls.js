// Filters, tabs and paging. Each changes the address, so every state has a link.

/** @import { Route } from "../core/route.js" */
/** @import { Game } from "../core/types.js" */
import { get, maxLimit } from "../core/api.js";
import { h } from "../core/dom.js";
import { shorten } from "../core/format.js";
import { amend, link } from "../core/route.js";

/** @typedef {[value: string, label: string]} Choice */

/**
 * A menu that sets one of a route's filters. A value that it does not offer is still shown.
 * @param {Route} route
 * @param {string} filter
 * @param {string} label
 * @param {Choice[]} choices
 */
export function menu(route, filter, label, choices) {
  const chosen = route.query[filter] ?? "";
  const offered = choices.some(([value]) => value === chosen) ? choices : [...choices, [chosen, shorten(chosen)]];
  const onchange = (/** @type {{target: HTMLSelectElement}} */ { target }) => {
    location.hash = amend(route, { [filter]: target.value });
  };
  return h(
    "select",
    { name: filter, "data-key": filter, "aria-label": label, onchange },
    offered.map(([value, text]) => h("option", { value, selected: value === chosen }, text.slice(0, 80))),
  );
}

/** @returns {Promise<Game[]>} the games that a menu offers */
export const recentGames = async () => (await get("/games", { limit: maxLimit })).items;

/**
 * @param {Route} route
 * @param {Game[]} games
 */
export function gameMenu(route, games) {
  /** @type {Choice[]} */
  const choices = games.map(({ address, name, onChain }) => [
    address,
    `${name.slice(0, 40)}${onChain ? " on chain" : ""} · ${address.slice(0, 8)}`,
  ]);
  return menu(route, "game", "Game", [["", "All games"], ...choices]);
}

/**
 * A few links side by side, that set one filter.
 * @param {Route} route
 * @param {string} filter
 * @param {string} label
 * @param {Choice[]} choices
 * @param {string} chosen
 */
export function segments(route, filter, label, choices, chosen) {
  const segment = (/** @type {Choice} */ [value, text]) =>
    h("a", { href: amend(route, { [filter]: value }), "aria-current": value === chosen && "true" }, text);
  return h("div.segments", { role: "group", "aria-label": label }, choices.map(segment));
}

/**
 * A page's parts. Changing part drops the filters of the last.
 * @param {Route} route
 * @param {Choice[]} choices
 * @param {string} chosen
 */
export function tabs(route, choices, chosen) {
  const tab = (/** @type {Choice} */ [value, text]) =>
    h("a", { href: link(route.path, { tab: value }), "aria-current": value === chosen && "true" }, text);
  return h("nav.tabs", { "aria-label": "Parts of this page" }, choices.map(tab));
}

/**
 * @param {Route} route
 * @param {string | null} next
 */
export function pager(route, next) {
  if (!next && !route.query.cursor) return null;
  return h(
    "nav.pager",
    { "aria-label": "Pages" },
    route.query.cursor && h("a.button", { href: amend(route, {}), rel: "first" }, "First page"),
    next && h("a.button", { href: amend(route, { cursor: next }), rel: "next", "data-key": "next" }, "Next page"),
  );
}
