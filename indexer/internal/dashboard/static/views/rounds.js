// A match's rounds, each with its proof, its signers and its transcript.

/** @import { FullGame, Match, Posting, Round } from "../core/types.js" */
import { all, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { ago, compact, count, duration } from "../core/format.js";
import { link } from "../core/route.js";
import { icon } from "../parts/icons.js";
import { id } from "../parts/ids.js";
import { badge, card, developmentWarning, facts } from "../parts/layout.js";
import { isOver, resultOf, seatList } from "../parts/matches.js";
import { empty } from "../parts/states.js";
import { download, upload } from "../parts/transcript.js";
import { playCard } from "./plays.js";

/**
 * What rounds need of each game. Its description is too large to read at every refresh.
 * @type {Map<string, Pick<FullGame, "development" | "hasRules">>}
 */
const games = new Map();

/** @param {Match} match */
export async function roundsPart(match) {
  const { development, hasRules } = games.get(match.game) ?? (await get(`/games/${match.game}`));
  games.set(match.game, { development, hasRules });
  const cardOf = (/** @type {Round} */ round) =>
    match.onChain ? playCard(match, round, { hasRules }) : roundCard(match, round);
  /** @type {Round[]} */
  const rounds = await all(`/matches/${match.instance}/rounds`);
  const none = isOver(match)
    ? empty("No round was played", "The match ended before every seat was joined.")
    : empty("No round has started", "The first starts when every seat is joined, and appears here.");
  return [development && developmentWarning(), rounds.length ? rounds.map(cardOf) : h("div.card", null, none)];
}

/**
 * @param {Match} match
 * @param {Round} round
 */
function roundCard(match, { round, started, posted, posting, settlement }) {
  const path = `/matches/${match.instance}/rounds/${round}`;
  const replay = h("a.button.primary", { href: link(`${path}/replay`) }, icon("play"), "Watch replay");
  const actions = settlement?.hasTranscript ? [download(match.instance, round), replay] : settlement && upload(path);
  return card(
    [`Round ${round} `, progress(match, posting, settlement)],
    actions,
    facts([
      ["Result", settlement && resultOf(settlement)],
      ["Length", settlement && count(settlement.ticks, "tick")],
      ["Proof", settlement && `Groth16, ${count(settlement.chunks, "chunk")}`],
      ["Signed by", posting && signers(posting)],
      [settlement ? "Settled" : "Started", ago(settlement?.time ?? started)],
      ["Time to settle", settlement && duration(settlement.time - (posted ?? started))],
      ["Transcript hash", posting && id(posting.transcript, "transcript hash")],
      ["Verifying key", settlement && match.terms && id(match.terms.key, "verifying key's hash")],
      ["Seed", posting && h("span.mono", null, posting.seed)],
      ["L2 gas", settlement?.l2Gas && compact(settlement.l2Gas)],
    ]),
  );
}

/**
 * @param {Match} match
 * @param {Round["posting"]} posting
 * @param {Round["settlement"]} settlement
 */
function progress(match, posting, settlement) {
  if (settlement) return badge([icon("check"), "Proved"], "good");
  if (isOver(match)) return badge("Never settled", "warning");
  return badge(posting ? "Signed, awaiting its proof" : "In play", "accent");
}

/** @param {Posting} posting */
const signers = ({ signers }) => seatList(signers.seats ?? [], ...(signers.referee ? ["the referee"] : []));
