// A view and its filters live in the address's fragment, as in #/matches?status=playing.

/** @typedef {Record<string, string | number | null | undefined>} Query */
/** @typedef {{path: string, query: Record<string, string | undefined>}} Route */

/** @returns {Route} */
export function currentRoute() {
  const [path, ...rest] = location.hash.slice(1).split("?");
  return { path: path.replace(/\/+$/, "") || "/", query: Object.fromEntries(new URLSearchParams(rest.join("?"))) };
}

/**
 * Writes a query string without its empty values.
 * @param {Query} [query]
 */
export function search(query = {}) {
  const pairs = Object.entries(query).filter(([, value]) => (value ?? "") !== "");
  return pairs.length ? `?${new URLSearchParams(pairs.map(([key, value]) => [key, String(value)]))}` : "";
}

/**
 * @param {string} path
 * @param {Query} [query]
 */
export const link = (path, query) => `#${path}${search(query)}`;

/**
 * Links to the same view with some filters changed, from its first page.
 * @param {Route} route
 * @param {Query} changes
 */
export const amend = (route, changes) => link(route.path, { ...route.query, cursor: null, ...changes });
