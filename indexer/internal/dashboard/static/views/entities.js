// A browser of a match's entities, and of their posted components round by round; on chain, of all as they are now.

/** @import { Route } from "../core/route.js" */
/** @import { Component, Entity, Int64, Match, Page, Round, Value } from "../core/types.js" */
/** @import { Column } from "../parts/table.js" */
import { all, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { count, unqualified } from "../core/format.js";
import { amend } from "../core/route.js";
import { pager } from "../parts/controls.js";
import { name } from "../parts/ids.js";
import { card } from "../parts/layout.js";
import { empty } from "../parts/states.js";
import { table } from "../parts/table.js";

/**
 * @param {Match} match
 * @param {Route} route
 */
export async function entitiesPart(match, route) {
  const { entity: asked, cursor } = route.query;
  const path = `/matches/${match.instance}`;
  /** @type {Page<Entity>} */
  const page = await get(`${path}/entities`, { cursor });
  /** @type {Entity | undefined} */
  const chosen = asked
    ? await get(`${path}/entities/${encodeURIComponent(asked)}`)
    : (page.items.find((entity) => entity.seat !== undefined) ?? page.items[0]);
  if (!chosen) return h("div.card", null, empty("No entities yet", "They appear when the match starts."));

  const held = (/** @type {number} */ n) => (match.onChain ? count(n, "component") : `${count(n)} posted`);
  const entry = (/** @type {Entity} */ entity) =>
    h(
      "a",
      { href: amend(route, { entity: entity.id, cursor }), "aria-current": entity.id === chosen.id && "true" },
      title(entity),
      h("span.muted", null, entity.seat === undefined ? held(entity.components.length) : `Seat ${entity.seat}`),
    );
  return h(
    "div.browser",
    null,
    h(
      "div",
      null,
      h("nav.card.entities", { "aria-label": "Entities" }, page.items.map(entry)),
      pager(route, page.next),
    ),
    await (match.onChain ? currentCard : historyCard)(match, chosen),
  );
}

/**
 * @param {Match} match
 * @param {Entity} entity
 */
async function historyCard(match, entity) {
  const history = await all(`/matches/${match.instance}/components`, { entity: entity.id });
  return card(title(entity), history.length > 0 && "As each round left it; changes are marked", values(match, history));
}

/**
 * @param {Match} match
 * @param {Entity} entity
 */
async function currentCard(match, entity) {
  /** @type {Round[]} */
  const rounds = await all(`/matches/${match.instance}/rounds`);
  const last = rounds.findLast(({ play }) => play);
  if (!last?.play) return card(title(entity), null, empty("No values yet", "They appear when the first round begins."));
  const { turns } = last.play;
  const rows = entity.components.flatMap((component) =>
    component.fields.map((field, i) => ({
      component: component.name,
      ticks: component.ticks,
      field,
      isFirst: i === 0,
    })),
  );
  return card(
    title(entity),
    `In round ${last.round}, after ${count(turns, "turn")}`,
    table("Components", rows, (row) => `${row.component} ${row.field.name}`, [
      ...fieldColumns,
      {
        title: "Value",
        style: "number",
        cell: ({ field }) => h("span.mono", null, valueText(field.type, field.value)),
      },
      {
        title: "Last changed",
        style: "number muted",
        cell: ({ isFirst, ticks }) =>
          isFirst && (ticks ? h(ticks === turns ? "mark" : "span", null, `turn ${ticks - 1}`) : "–"),
      },
    ]),
  );
}

/**
 * @param {string} type
 * @param {Int64} value
 */
export const valueText = (type, value) => String(type === "bool" ? Boolean(value) : value);

/** @type {Column<{component: string, field: Value, isFirst: boolean}>[]} */
const fieldColumns = [
  { title: "Component", cell: (row) => row.isFirst && h("b", null, name(unqualified(row.component), row.component)) },
  { title: "Field", cell: (row) => name(row.field.name) },
  { title: "Type", style: "wide muted", cell: (row) => name(row.field.type) },
];

/** @param {Entity} entity */
const title = ({ id, kind }) => h("span.entity", null, id ? [name(kind), h("span.mono", null, `#${id}`)] : "Resources");

/**
 * @param {Match} match
 * @param {Component[]} history
 */
function values(match, history) {
  if (!history.length) {
    return match.rounds
      ? empty(
          "Nothing is posted",
          "The game stores none of this entity's components on the ledger. A replay shows them all.",
        )
      : empty("No values yet", "Components are stored when a round settles.");
  }
  const rounds = [...new Set(history.map(({ round }) => round))];
  const rows = [...Map.groupBy(history, (component) => component.name)].flatMap(([component, versions]) =>
    versions[0].fields.map((field, i) => ({
      component,
      field,
      isFirst: i === 0,
      byRound: new Map(versions.map(({ round, fields }) => [round, fields[i]?.value])),
    })),
  );

  /** @type {(row: typeof rows[0], round: number) => HTMLElement | string} */
  const value = ({ field, byRound }, round) => {
    const [now, before] = [byRound.get(round), byRound.get(round - 1)];
    if (now === undefined) return "–";
    return h(before === undefined || before === now ? "span.mono" : "mark.mono", null, valueText(field.type, now));
  };
  return table("Components", rows, (row) => `${row.component} ${row.field.name}`, [
    ...fieldColumns,
    ...rounds.map((round) => ({
      title: `Round ${round}`,
      style: "number",
      cell: (/** @type {typeof rows[0]} */ row) => value(row, round),
    })),
  ]);
}
