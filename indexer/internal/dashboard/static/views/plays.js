// A round that is played on chain.

/** @import { FullGame, Match, Round } from "../core/types.js" */
import { h } from "../core/dom.js";
import { ago, compact, count } from "../core/format.js";
import { link } from "../core/route.js";
import { icon } from "../parts/icons.js";
import { badge, card, facts } from "../parts/layout.js";
import { isOver, resultOf, seatList } from "../parts/matches.js";
import { download } from "../parts/transcript.js";

/**
 * @param {Match} match
 * @param {Round} round
 * @param {Pick<FullGame, "hasRules">} game
 */
export function playCard(match, round, { hasRules }) {
  const { round: number, started, play, settlement } = round;
  const path = `/matches/${match.instance}`;
  const watch = { href: link(`${path}/rounds/${number}/replay`) };
  const actions = play && [
    h("a.button", { href: link(path, { tab: "turns", round: String(number) }) }, "Turns"),
    hasRules && download(match.instance, number),
    hasRules && h("a.button.primary", watch, icon("play"), play.due ? "Watch live" : "Watch replay"),
  ];
  return card(
    [`Round ${number} `, playBadge(match, round)],
    actions,
    facts([
      ["Result", settlement && resultOf(settlement)],
      [settlement ? "Length" : "Played", play && count(play.turns, "turn")],
      ["Awaiting", play?.due && (play.waiting ? seatList(play.waiting) : "The step")],
      ["Input due", play?.due && play.waiting && ago(play.due)],
      [settlement ? "Ended" : "Started", !play?.due && ago(settlement?.time ?? started)],
      ["Seed", play && h("span.mono", null, play.seed)],
      ["L2 gas", play?.l2Gas && compact(play.l2Gas)],
    ]),
  );
}

/**
 * @param {Match} match
 * @param {Round} round
 */
export function playBadge(match, { play, settlement }) {
  if (settlement) return badge([icon("check"), "Played on chain"], "good");
  if (isOver(match)) return badge(play ? "Never finished" : "Never began", "warning");
  return badge(play ? `At turn ${play.turns}` : "Waiting to begin", "accent");
}
