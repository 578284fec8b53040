// The pieces that pages are made of.

/** @import { Child } from "../core/dom.js" */
import { h, svg } from "../core/dom.js";
import { icon } from "./icons.js";

/**
 * A page's heading, which takes the focus on arrival.
 * @param {Child} title
 * @param {{trail?: [text: Child, href: string][], beside?: Child, below?: Child, actions?: Child}} [more]
 */
export function heading(title, { trail, beside, below, actions } = {}) {
  const steps = trail?.map(([text, href]) => h("a", { href }, text));
  return h(
    "header.heading",
    null,
    h(
      "div.titles",
      null,
      steps && h("nav.trail", { "aria-label": "Breadcrumbs" }, steps),
      h("div.row", null, h("h1", { tabindex: -1 }, title), beside),
      below && h("div.below", null, below),
    ),
    actions && h("div.row", null, actions),
  );
}

/**
 * @param {Child} title
 * @param {Child} aside shown opposite the title
 * @param {Child[]} body
 */
export const card = (title, aside, ...body) =>
  h("section.card", null, h("header", null, h("h2", null, title), aside && h("div.aside", null, aside)), body);

/**
 * A row of large figures.
 * @param {[label: string, value: Child, note?: Child][]} figures
 */
export function tiles(figures) {
  const tile = (/** @type {typeof figures[0]} */ [label, value, note]) =>
    h("div.tile", null, h("dt", null, label), h("dd.figure", null, value), note && h("dd.note", null, note));
  return h("dl.tiles", null, figures.map(tile));
}

/**
 * A grid of labelled values, without the empty ones.
 * @param {[label: string, value: Child][]} entries
 */
export function facts(entries) {
  const fact = (/** @type {typeof entries[0]} */ [label, value]) =>
    value ? h("div", { "data-key": label }, h("dt", null, label), h("dd", null, value)) : null;
  return h("dl.facts", null, entries.map(fact));
}

/**
 * @param {Child} text
 * @param {"good" | "accent" | "warning" | "danger"} [tone]
 */
export const badge = (text, tone) => h("span.badge", { "data-tone": tone }, text);

/** @param {Child[]} text */
export const warning = (...text) => h("p.warning", { role: "note" }, icon("warning"), h("span", null, text));

export const developmentWarning = () =>
  warning(
    h("strong", null, "Development key. "),
    "One party made this game's verifying key, and could forge a proof for any inputs that the players signed.",
  );

/**
 * A bar that shows a share. The figure must stand beside it.
 * @param {number} part
 * @param {number} total
 */
export function meter(part, total) {
  const width = `${total > 0 ? Math.max(0, (100 * part) / total) : 0}%`;
  return svg("svg.meter", { "aria-hidden": "true" }, svg("rect", { width, height: "100%", rx: 3 }));
}
