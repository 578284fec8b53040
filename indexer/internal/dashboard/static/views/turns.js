// A round on chain, turn by turn: what each seat gave, what that changed, and what it cost.

/** @import { Route } from "../core/route.js" */
/** @import { Component, Input, Match, Page, Round, Turn, Value } from "../core/types.js" */
import { all, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { ago, compact, unqualified } from "../core/format.js";
import { link } from "../core/route.js";
import { pager, segments } from "../parts/controls.js";
import { id, name } from "../parts/ids.js";
import { badge, card } from "../parts/layout.js";
import { isOver } from "../parts/matches.js";
import { empty } from "../parts/states.js";
import { table } from "../parts/table.js";
import { valueText } from "./entities.js";

const mostChanges = 12; // fields, in one turn's row

/**
 * @param {Match} match
 * @param {Route} route
 */
export async function turnsPart(match, route) {
  const path = `/matches/${match.instance}`;
  /** @type {Round[]} */
  const begun = (await all(`${path}/rounds`)).filter(({ play }) => play);
  const chosen = begun.find(({ round }) => String(round) === route.query.round) ?? begun.at(-1);
  if (!chosen) {
    const none = isOver(match)
      ? empty("No turn was played", "The match ended before a round began.")
      : empty("No turns yet", "They appear here once a round has begun.");
    return h("div.card", null, none);
  }
  const round = String(chosen.round);
  /** @type {Page<Turn>} */
  const page = await get(`${path}/rounds/${round}/turns`, { cursor: route.query.cursor, limit: 25 });
  const choices = begun.map(({ round }) => /** @type {[string, string]} */ ([String(round), `Round ${round}`]));
  return [
    card(
      `Turns of round ${round}`,
      begun.length > 1 && segments(route, "round", "Round", choices, round),
      turnTable(match, page.items),
    ),
    // A cursor is of one round, so a later page must not move on to the next.
    pager({ ...route, query: { ...route.query, round } }, page.next),
  ];
}

/**
 * @param {Match} match
 * @param {Turn[]} turns
 */
export function turnTable(match, turns) {
  const unrun = () => (isOver(match) ? badge("Never ran", "warning") : badge("Not run yet", "accent"));
  const list = table("Turns", turns, (turn) => turn.tick, [
    { title: "Turn", style: "tight", cell: (turn) => h("b", null, turn.tick) },
    { title: "Inputs", cell: (turn) => match.seats.map(({ seat }) => inputLine(match, seat, turn.inputs)) },
    { title: "Changes", cell: ({ step }) => (step ? changeLines(match, step.changes) : unrun()) },
    { title: "L2 gas", style: "number wide", cell: ({ step }) => step && compact(step.l2Gas) },
    {
      title: "Transaction",
      style: "number wide",
      cell: ({ step }) =>
        step && [id(step.transaction.hash, "transaction's hash"), h("div.muted", null, ago(step.time))],
    },
  ]);
  return h("div.turns", null, list);
}

/**
 * @param {Match} match
 * @param {number} seat
 * @param {Input[]} inputs
 */
function inputLine(match, seat, inputs) {
  const input = inputs.find((input) => input.seat === seat);
  return h(
    "div.line",
    { title: input?.transaction && `In transaction ${input.transaction}` },
    h("b", null, `Seat ${seat}`),
    input?.fields?.map(field),
    input?.missing && badge("Missed", "warning"),
    !input && h("span.muted", null, isOver(match) ? "none" : "awaited"),
  );
}

/**
 * @param {Match} match
 * @param {Component[]} changes
 */
function changeLines(match, changes) {
  // Every turn counts itself.
  const isCount = (/** @type {Component} */ c, /** @type {Value} */ f) => c.name === "world.Round" && f.name === "Tick";
  const all = changes.flatMap((c) => c.fields.filter((f) => !isCount(c, f)).map((f) => ({ c, f })));
  if (!all.length) return h("span.muted", null, "None");
  const lines = [...Map.groupBy(all.slice(0, mostChanges), ({ c }) => c)].map(([{ entity, name: full }, group]) =>
    h(
      "div.line",
      null,
      h(
        "a",
        { href: link(`/matches/${match.instance}`, { tab: "entities", entity: String(entity) }) },
        entity > 0 && `#${entity} `,
        name(unqualified(full), full),
      ),
      group.map(({ f }) => field(f)),
    ),
  );
  return [lines, all.length > mostChanges && h("div.muted", null, `and ${all.length - mostChanges} more`)];
}

/** @param {Value} value */
const field = ({ name: label, type, value, was }) =>
  h(
    "span.field",
    null,
    h("span.muted", null, name(label)),
    h("span.mono", null, was !== undefined && `${valueText(type, was)} → `, valueText(type, value)),
  );
