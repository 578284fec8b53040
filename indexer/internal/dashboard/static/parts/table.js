/** @import { Child } from "../core/dom.js" */
import { h } from "../core/dom.js";

/**
 * @template T
 * @typedef {object} Column
 * @property {string} title
 * @property {(item: T) => Child} cell
 * @property {string} [style] "number" to align right; "wide" to leave out on a phone
 */

/**
 * A table that scrolls by itself when it is too wide for the page.
 * @template T
 * @param {string} label
 * @param {T[]} items
 * @param {(item: T) => string | number} key tells rows apart across live updates
 * @param {(Column<T> | false)[]} columns
 */
export function table(label, items, key, columns) {
  const shown = columns.filter((column) => column !== false);
  const head = shown.map(({ title, style }) => h("th", { scope: "col", class: style }, title));
  const cells = (/** @type {T} */ item) => shown.map(({ cell, style }) => h("td", { class: style }, cell(item)));
  const rows = items.map((item) => h("tr", { "data-key": key(item) }, cells(item)));
  return h(
    "div.scroll",
    null,
    h("table.list", { "aria-label": label }, h("thead", null, h("tr", null, head)), h("tbody", null, rows)),
  );
}
