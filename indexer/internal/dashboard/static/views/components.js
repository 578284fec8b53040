// A game's data: its components with their fields and ranges, and the kinds of entity that have them.

/** @import { Route } from "../core/route.js" */
/** @import { Field, FullGame } from "../core/types.js" */
/** @import { Choice } from "../parts/controls.js" */
import { h } from "../core/dom.js";
import { count, unqualified } from "../core/format.js";
import { link } from "../core/route.js";
import { menu } from "../parts/controls.js";
import { name } from "../parts/ids.js";
import { badge, card } from "../parts/layout.js";
import { empty } from "../parts/states.js";
import { table } from "../parts/table.js";

/**
 * @param {FullGame} game
 * @param {Route} route
 */
export function componentsPart({ description, onChain }, route) {
  const fields = Map.groupBy(description.fields ?? [], (field) => field.component);
  const names = (description.components ?? []).map((component) => component.name);
  const shown = names.filter((component) => component === (route.query.component || component));

  const componentCard = (/** @type {string} */ component) => {
    const takers = (description.systems ?? []).filter(
      ({ reads, writes }) => reads?.includes(component) || writes?.includes(component),
    );
    const systems = h("a", { href: link(route.path, { component }) }, count(takers.length, "system"));
    return card(name(component), takers.length > 0 && systems, fieldTable(component, fields.get(component) ?? []));
  };
  /** @type {Choice[]} */
  const choices = names.map((component) => [component, unqualified(component)]);
  return [
    h(
      "div.row.apart",
      null,
      h(
        "p.muted",
        null,
        onChain
          ? "Every step checks these ranges. What is posted is also announced as a round's result."
          : "A range holds between ticks. What is posted is stored on the ledger when a round settles.",
      ),
      menu(route, "component", "Component", [["", `All ${count(names.length, "component")}`], ...choices]),
    ),
    shown.length
      ? h("div.components", null, shown.map(componentCard))
      : h("div.card", null, empty("No component fits", "Choose another.")),
  ];
}

/**
 * Shows the elements of an array as one row, with the range that holds them all.
 * @param {string} component
 * @param {Field[]} fields
 */
function fieldTable(component, fields) {
  const alike = Map.groupBy(fields, ({ path, role, posted }) => [path.replace(/\[\d+\]/g, "[]"), role, posted].join());
  const rows = [...alike].map(([key, group]) => ({
    ...group[0],
    key,
    path: group.length > 1 ? group[0].path.replace(/\[\d+\]/g, "[]") : group[0].path,
    copies: group.length,
    min: group.reduce((least, { min }) => (min < least ? min : least), group[0].min),
    max: group.reduce((most, { max }) => (max > most ? max : most), group[0].max),
  }));
  return table(`Fields of ${component}`, rows, (row) => row.key, [
    {
      title: "Field",
      cell: (row) =>
        h(
          "span.path",
          null,
          h("bdi.mono", null, row.path),
          row.copies > 1 && h("span.muted", null, ` ×${row.copies}`),
          h("span.narrow", null, [row.type, row.role, row.posted && "posted"].filter(Boolean).join(", ")),
        ),
    },
    { title: "Type", style: "muted wide", cell: (row) => name(row.type) },
    {
      title: "Role",
      style: "wide",
      cell: (row) => h("div.chips", null, badge(name(row.role)), row.posted && badge("posted", "good")),
    },
    { title: "Range", style: "number", cell: range },
  ]);
}

/** @param {Field} field */
function range({ type, min, max }) {
  if (type === "int32" && min === -(2 ** 31) && max === 2 ** 31 - 1) return "any";
  const write = (/** @type {Field["min"]} */ value) => (type === "bool" ? String(Boolean(value)) : count(value));
  return min === max ? write(min) : `${write(min)} ${type === "bool" ? "or" : "to"} ${write(max)}`;
}

/**
 * @param {FullGame} game
 * @param {Route} route
 */
export function kindsPart({ description }, route) {
  const chip = (/** @type {string} */ component) =>
    h("a.chip", { href: link(route.path, { tab: "components", component }) }, name(unqualified(component), component));
  return (description.kinds ?? []).map((kind) =>
    card(
      name(kind.name),
      kind.pool ? `a pool of up to ${count(kind.count)}` : count(kind.count, "entity", "entities"),
      h("div.chips", null, kind.components?.map(chip)),
    ),
  );
}
