// A match's rounds, each with its proof, its signers and its transcript.

/** @import { Match, Posting, Round } from "../core/types.js" */
import { all, get } from "../core/api.js";
import { h } from "../core/dom.js";
import { ago, compact, count, duration } from "../core/format.js";
import { link } from "../core/route.js";
import { icon } from "../parts/icons.js";
import { id } from "../parts/ids.js";
import { badge, card, developmentWarning, facts } from "../parts/layout.js";
import { isOver } from "../parts/matches.js";
import { empty } from "../parts/states.js";
import { download, upload } from "../parts/transcript.js";

/** Whether each game's key is a development key. Its description is too large to read at every refresh. */
const development = new Map();

/** @param {Match} match */
export async function roundsPart(match) {
  if (!development.has(match.game)) development.set(match.game, (await get(`/games/${match.game}`)).development);
  /** @type {Round[]} */
  const rounds = await all(`/matches/${match.instance}/rounds`);
  const none = isOver(match)
    ? empty("No round was played", "The match ended before every seat was joined.")
    : empty("No round has started", "The first starts when every seat is joined, and appears here.");
  return [
    development.get(match.game) && developmentWarning(),
    rounds.length ? rounds.map((round) => roundCard(match, round)) : h("div.card", null, none),
  ];
}

/**
 * @param {Match} match
 * @param {Round} round
 */
function roundCard(match, { round, started, posted, posting, settlement }) {
  const path = `/matches/${match.instance}/rounds/${round}`;
  const replay = h("a.button.primary", { href: link(`${path}/replay`) }, icon("play"), "Watch replay");
  const actions = settlement?.hasTranscript ? [download(match.instance, round), replay] : settlement && upload(path);
  const winner = settlement?.winner ?? null;
  return card(
    [`Round ${round} `, progress(match, posting, settlement)],
    actions,
    facts([
      ["Result", settlement && (winner === null ? "A draw" : `Seat ${winner} won`)],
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
function signers({ signers }) {
  const seats = (signers.seats ?? []).map(String);
  const names = new Intl.ListFormat("en-GB").format(signers.referee ? [...seats, "the referee"] : seats);
  return `${seats.length === 1 ? "Seat" : "Seats"} ${names}`;
}
