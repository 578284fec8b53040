// A game's systems: what each reads and writes, and what it costs to prove.

/** @import { Route } from "../core/route.js" */
/** @import { FullGame } from "../core/types.js" */
/** @import { Choice } from "../parts/controls.js" */
import { h } from "../core/dom.js";
import { count, unqualified } from "../core/format.js";
import { amend, link } from "../core/route.js";
import { menu, segments } from "../parts/controls.js";
import { name } from "../parts/ids.js";
import { card, meter } from "../parts/layout.js";
import { empty } from "../parts/states.js";
import { table } from "../parts/table.js";

/** @typedef {{name: string, reads: string[], writes: string[], cost: number | undefined}} System */

const largestGrid = 20_000; // cells; a larger game is shown as a list

/**
 * @param {FullGame} game
 * @param {Route} route
 */
export function systemsPart(game, route) {
  const { component, order = "" } = route.query;
  const costs = new Map(Object.entries(game.costs ?? {}));
  /** @type {System[]} */
  const systems = (game.description.systems ?? []).map(({ name, reads, writes }) => ({
    name,
    reads: reads ?? [],
    writes: writes ?? [],
    cost: costs.get(name),
  }));
  const shown = systems.filter((system) => !component || takenBy([system]).includes(component));
  if (order === "cost") shown.sort((a, b) => (b.cost ?? 0) - (a.cost ?? 0));

  const fitsGrid = shown.length * takenBy(shown).length <= largestGrid;
  const layout = !fitsGrid ? "list" : (route.query.layout ?? (innerWidth < 720 ? "list" : "grid"));
  const dearest = systems.reduce((most, { cost = 0 }) => Math.max(most, cost), 0);
  const share = (/** @type {System} */ { cost }) =>
    h("span.share", null, meter(cost ?? 0, dearest), h("span", null, cost === undefined ? "–" : count(cost)));
  const cost = !game.onChain && share;

  /** @type {Choice[]} */
  const choices = takenBy(systems).map((taken) => [taken, unqualified(taken)]);
  const controls = [
    menu(route, "component", "Component", [["", "Every component"], ...choices]),
    cost &&
      segments(
        route,
        "order",
        "Order",
        [
          ["", "As they run"],
          ["cost", "By cost"],
        ],
        order,
      ),
    fitsGrid &&
      segments(
        route,
        "layout",
        "Layout",
        [
          ["grid", "Grid"],
          ["list", "List"],
        ],
        layout,
      ),
  ];
  const legend = h(
    "p.legend",
    null,
    layout === "grid" && [h("span", null, access("W"), " writes"), h("span", null, access("R"), " only reads")],
    h(
      "span",
      null,
      cost
        ? "A cost is in constraints: those added to every tick, and those of one call of each rare part."
        : "Each is a contract, which a turn's step calls.",
    ),
  );
  return card(
    component ? `${shown.length} of ${count(systems.length, "system")}` : count(systems.length, "system"),
    controls,
    shown.length
      ? [legend, (layout === "grid" ? grid : list)(route, shown, cost)]
      : empty("No system fits", "Choose another component."),
  );
}

/**
 * Lists the components that some systems take, by name.
 * @param {System[]} systems
 */
function takenBy(systems) {
  const names = new Set(systems.flatMap(({ reads, writes }) => [...reads, ...writes]));
  return [...names].sort((a, b) => unqualified(a).localeCompare(unqualified(b)));
}

/** @param {"R" | "W"} letter */
const access = (letter) => h("span.access", { "data-access": letter }, letter);

/** @param {System} system */
const title = (system) => name(unqualified(system.name), system.name);

/**
 * @param {Route} route
 * @param {System[]} systems
 * @param {((system: System) => HTMLElement) | false} cost
 */
function grid(route, systems, cost) {
  const columns = takenBy(systems);
  const head = columns.map((component) => {
    const isChosen = component === route.query.component;
    const attributes = {
      href: amend(route, { component: isChosen ? null : component }),
      "aria-current": isChosen && "true",
    };
    return h(
      "th.turned",
      { scope: "col", "data-key": component },
      h("a", attributes, name(unqualified(component), component)),
    );
  });

  /** @type {(system: System, component: string) => HTMLElement} */
  const cell = (system, component) => {
    const writes = system.writes.includes(component);
    if (!writes && !system.reads.includes(component)) return h("td");
    return h("td", { title: `${system.name} ${writes ? "writes" : "reads"} ${component}` }, access(writes ? "W" : "R"));
  };
  const rows = systems.map((system) =>
    h(
      "tr",
      { "data-key": system.name },
      h("th", { scope: "row" }, title(system)),
      cost && h("td.cost", null, cost(system)),
      columns.map((component) => cell(system, component)),
    ),
  );
  const corner = [h("th", { scope: "col" }, "System"), cost && h("th.cost", { scope: "col" }, "Constraints")];
  return h(
    "div.scroll.tall",
    { role: "region", tabindex: 0, "aria-label": "Systems by component" },
    h("table.matrix", null, h("thead", null, h("tr", null, corner, head)), h("tbody", null, rows)),
  );
}

/**
 * @param {Route} route
 * @param {System[]} systems
 * @param {((system: System) => HTMLElement) | false} cost
 */
function list(route, systems, cost) {
  /** @type {(letter: string, components: string[]) => HTMLElement[]} */
  const chips = (letter, components) =>
    components.map((component) => {
      const attributes = { href: link(route.path, { tab: "components", component }), "data-access": letter };
      return h("a.chip", attributes, name(unqualified(component), component));
    });
  return table("Systems", systems, (system) => system.name, [
    {
      title: "System",
      cell: (system) => [
        h("b", null, title(system)),
        system.cost !== undefined && h("div.narrow", null, count(system.cost, "constraint")),
      ],
    },
    cost && { title: "Constraints", style: "number tight wide", cell: cost },
    { title: "Writes", cell: (system) => h("div.chips", null, chips("W", system.writes)) },
    { title: "Reads", cell: (system) => h("div.chips", null, chips("R", system.reads)) },
  ]);
}
