// Reads the indexer's API, by URLs relative to the page.

/** @import { Page } from "./types.js" */
/** @import { Query } from "./route.js" */
import { search } from "./route.js";

/** The largest page that the API gives. */
export const maxLimit = 500;

const patience = 30_000;

/** A refusal by the API, or with the status 0, no answer. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/**
 * @param {string} path
 * @param {Query} [query]
 */
export const url = (path, query) => `api/v1${path}${search(query)}`;

/**
 * @param {string} address
 * @param {RequestInit} options
 */
async function request(address, options) {
  let response, text;
  try {
    response = await fetch(address, options);
    text = await response.text();
  } catch {
    throw new ApiError(0, "The indexer does not answer.");
  }
  if (response.ok) return text;
  // A proxy's error page is no problem document.
  const problem = response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : {};
  const reasons = [problem.detail, problem.errors?.[0]?.message].filter(Boolean);
  throw new ApiError(response.status, reasons.join(": ") || `The server answered with status ${response.status}.`);
}

/**
 * Keeps a game's 64-bit values exact.
 * @param {string} key
 * @param {unknown} value
 * @param {{source?: string}} [context]
 */
function exact(key, value, context) {
  const isWide =
    typeof value === "number" && !Number.isSafeInteger(value) && ["value", "was", "min", "max"].includes(key);
  return isWide && context?.source ? BigInt(context.source) : value;
}

/**
 * @param {string} path
 * @param {Query} [query]
 * @returns {Promise<any>}
 */
export async function get(path, query) {
  return JSON.parse(await request(url(path, query), { signal: AbortSignal.timeout(patience) }), exact);
}

/**
 * Like `get`, but null for what does not exist.
 * @param {string} path
 * @param {Query} [query]
 */
export async function find(path, query) {
  try {
    return await get(path, query);
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return null;
    throw error;
  }
}

/**
 * Reads every page of a list that is known to be bounded.
 * @param {string} path
 * @param {Query} [query]
 */
export async function all(path, query) {
  /** @type {Page<any>} */
  let page = await get(path, { ...query, limit: maxLimit });
  const items = page.items;
  while (page.next) {
    page = await get(path, { ...query, limit: maxLimit, cursor: page.next });
    items.push(...page.items);
  }
  return items;
}

/**
 * @param {string} path
 * @param {Blob} body
 */
export const put = (path, body) =>
  request(url(path), { method: "PUT", headers: { "Content-Type": "application/json" }, body });
