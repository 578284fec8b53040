// One match: its seats above, and below them its rounds, turns, entities, transactions or terms.

/** @import { Child } from "../core/dom.js" */
/** @import { Route } from "../core/route.js" */
/** @import { View } from "../core/screen.js" */
/** @import { Match, Page, Seat, Transaction } from "../core/types.js" */
import { get } from "../core/api.js";
import { h } from "../core/dom.js";
import { ago, compact, count, date, duration, shorten } from "../core/format.js";
import { link } from "../core/route.js";
import { pager, tabs } from "../parts/controls.js";
import { icon } from "../parts/icons.js";
import { fullId, id, idLink, name, playerLink, rulesFact } from "../parts/ids.js";
import { badge, card, facts, heading } from "../parts/layout.js";
import { isOver, modeBadge, statusBadge } from "../parts/matches.js";
import { empty } from "../parts/states.js";
import { table } from "../parts/table.js";
import { entitiesPart } from "./entities.js";
import { roundsPart } from "./rounds.js";
import { turnsPart } from "./turns.js";

/** @type {[tab: string, label: string, part: (match: Match, route: Route) => Promise<Child>][]} */
const allParts = [
  ["", "Rounds", roundsPart],
  ["turns", "Turns", turnsPart],
  ["entities", "Entities", entitiesPart],
  ["transactions", "Transactions", transactionsPart],
  ["terms", "Terms", termsPart],
];

/**
 * @param {Route} route
 * @param {string} instance
 * @returns {Promise<View>}
 */
export async function matchView(route, instance) {
  /** @type {Match} */
  const match = await get(`/matches/${instance}`);
  const parts = allParts.filter(([tab]) => match.onChain || tab !== "turns");
  const [tab, label, part] = parts.find(([tab]) => tab === route.query.tab) ?? parts[0];
  return {
    title: `${label} of match ${shorten(match.instance)}`,
    concerns: (notice) => notice.instance === match.instance,
    content: [
      heading(`Match ${shorten(match.instance)}`, {
        trail: [
          ["Matches", link("/matches")],
          [name(match.gameName), link("/matches", { game: match.game })],
        ],
        beside: [statusBadge(match), modeBadge(match)],
        below: fullId(match.instance, "match's id"),
      }),
      h(
        "ul.seats",
        { "aria-label": "Seats" },
        match.seats.map((seat) => seatCard(match, seat)),
      ),
      h("div.card", null, summary(match)),
      tabs(
        route,
        parts.map(([tab, label]) => [tab, label]),
        tab,
      ),
      h("div.part", { "data-key": tab }, await part(match, route)),
    ],
  };
}

/**
 * @param {Match} match
 * @param {Seat} seat
 */
function seatCard(match, { seat, key, account, joined, wins, forfeited }) {
  return h(
    "li.card.seat",
    { "data-won": seat === match.winner },
    h(
      "div",
      null,
      h(
        "div.row",
        null,
        h("span.muted", null, `Seat ${seat}`),
        seat === match.winner && badge([icon("cup"), "Winner"], "good"),
        forfeited && badge("Forfeited", "danger"),
        !joined && badge("Not joined"),
      ),
      // Anyone can name any key in terms, so an empty seat leads to no player.
      joined ? playerLink(key) : id(key, "awaited player's id"),
      joined && account && h("div.muted", null, "Account ", idLink(account, link("/matches", { account }))),
    ),
    h("div.score", null, h("strong", null, wins), h("span.muted", null, wins === 1 ? "round" : "rounds")),
  );
}

/** @param {Match} match */
function summary(match) {
  return facts([
    ["Game", h("a", { href: link(`/games/${match.game}`) }, name(match.gameName))],
    [match.onChain ? "Rounds played" : "Rounds settled", `${match.rounds} of at most ${match.limit}`],
    ["Opened", date(match.opened)],
    ["Lasted", match.ended && duration(match.ended - match.opened)],
    ["Deadline", !isOver(match) && match.deadline && ago(match.deadline)],
    ["L2 gas", match.l2Gas && compact(match.l2Gas)],
  ]);
}

/**
 * @param {Match} match
 * @param {Route} route
 */
async function transactionsPart(match, route) {
  /** @type {Page<Transaction>} */
  const page = await get(`/matches/${match.instance}/transactions`, { cursor: route.query.cursor });
  if (!page.items.length) {
    const advice =
      "The embedded ledger has none. On Starknet, each one that changed the match is listed here with its gas.";
    return h("div.card", null, empty("No transactions", advice));
  }
  const list = table("Transactions", page.items, (sent) => sent.hash, [
    {
      title: "Transaction",
      cell: (sent) => [id(sent.hash, "transaction's hash"), h("div.narrow", null, `block ${count(sent.block)}`)],
    },
    {
      title: "Events",
      cell: (sent) =>
        h(
          "div.chips",
          null,
          sent.events.map((kind) => badge(kind)),
        ),
    },
    { title: "Round", style: "number wide", cell: (sent) => sent.round },
    { title: "Block", style: "number wide", cell: (sent) => count(sent.block) },
    { title: "L2 gas", style: "number", cell: (sent) => count(sent.l2Gas) },
    { title: "Time", style: "number wide muted", cell: (sent) => date(sent.time) },
  ]);
  return [h("div.card", null, list), pager(route, page.next)];
}

/** @param {Match} match */
async function termsPart({ terms, onChain }) {
  if (!terms) return null;
  const { joinBy, play, prove, secret } = terms.deadlines;
  const agreed = facts([
    rulesFact(onChain, terms.key),
    ["Referee", !onChain && (terms.referee ? id(terms.referee, "referee's key") : "None: every player signs")],
    ["Nonce", id(terms.nonce, "nonce")],
    ["Join by", date(joinBy)],
    [onChain ? "Time for a turn" : "Time to play a round", duration(play)],
    [onChain ? "Time to step it, once due" : "Time to prove it", duration(prove)],
    ["Time to give a secret", duration(secret)],
  ]);
  const starts = facts(terms.starts.map((hash, round) => [`Round ${round}`, id(hash, `start hash of round ${round}`)]));
  return [card("What the players agreed", "The match's id is its hash", agreed), card("Start hashes", null, starts)];
}
