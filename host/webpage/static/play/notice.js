// What is said over the game: the lobby, a wait, a round's result and the match's.

/** @import { Child } from "../core/dom.js" */
/** @import { Desk, Report } from "./types.js" */
import { h } from "../core/dom.js";
import { capital } from "../core/format.js";
import { icon } from "../parts/icons.js";
import { explain } from "./problems.js";
import { awaited, verdict } from "./words.js";

/** For how many ticks a round tells the result of the one before. */
const recapTicks = 150;

/**
 * Covers the game.
 * @param {string} title
 * @param {Child[]} body
 */
const sheet = (title, ...body) => h("div.play-sheet", null, h("div.card", null, h("h2", null, title), body));

/**
 * Leaves the game to be seen and played.
 * @param {string} text
 * @param {"warning"} [tone]
 */
const ribbon = (text, tone) => h("p.play-ribbon", { "data-key": text, "data-tone": tone }, text);

/** @param {Child} text */
const say = (text) => text && h("p", null, text);

/**
 * @param {Report} report
 * @param {Desk} desk
 */
export function notice(report, desk) {
  const { phase, problem, rounds } = report;
  if (problem) {
    const { title, body } = explain(problem);
    return sheet(title, body);
  }
  if (phase === "ended" || phase === "settling") return result(report, desk);
  if (!report.connected) return ribbon("Reconnecting to the host…", "warning");
  if (phase === "waiting" || phase === "agreeing") return lobby(report, desk);

  const missing = awaited(report);
  if (missing) return ribbon(`Waiting for ${missing}…`, "warning");
  if (report.seats[report.seat]?.dropped) return ribbon("You were away too long, and sit out this round", "warning");
  const last = rounds.findLastIndex((round) => round.over);
  const recap = last >= 0 && `Round ${last}: ${verdict(report, rounds[last].winner)}`;
  if (phase === "playing") return recap && report.tick < recapTicks && ribbon(recap);
  if (report.seat < 0 && rounds.length > last + 1)
    return sheet("A round is in play", say("You will see the next one."));
  return ribbon(recap || "Starting…");
}

/**
 * @param {Report} report
 * @param {Desk} desk
 */
function lobby(report, desk) {
  const missing = awaited(report);
  const waiting = missing && `Waiting for ${missing}`;
  if (report.seat < 0) return sheet(waiting || "The players are getting ready", say("The match will show here."));
  if (desk.isReady || report.accepted) {
    return sheet(waiting || "You are ready", say("The match starts once every player is ready and the ledger has it."));
  }
  return sheet(
    waiting || "Everyone is here",
    say("Look over the controls. The match starts once every player is ready."),
    h("button.button.primary", { id: "ready", type: "button", onclick: desk.ready }, icon("play"), "I am ready"),
  );
}

/**
 * @param {Report} report
 * @param {Desk} desk
 */
function result(report, desk) {
  const { outcome, winner, reason, instance } = report;
  const titles = {
    decided: winner === null ? "The match is drawn" : `${verdict(report, winner)} the match`,
    forfeited: winner === null ? "The match was forfeited" : `${verdict(report, winner)} by forfeit`,
    abandoned: "The match was abandoned",
    closed: "The host has closed the room",
  };
  const standing = {
    decided: "It is proved, and settled on the ledger.",
    forfeited: "The ledger has the result.",
    abandoned: "It has no winner. Rounds that were settled stay.",
    closed: report.rounds.some((round) => round.signed && !round.settled) && "You can still settle its signed rounds.",
  };
  const settling = report.connected ? "Every round is signed. The host is proving them." : "Reconnecting to the host…";
  const href = `${desk.dashboard}#/matches/${instance}`;
  return sheet(
    titles[outcome ?? "decided"],
    say(reason && capital(reason).replace(/\.?$/, ".")),
    say(outcome ? standing[outcome] : settling),
    h(
      "div.row",
      null,
      desk.again && h("button.button.primary", { id: "again", type: "button", onclick: desk.again }, "Play again"),
      desk.dashboard &&
        report.rounds.length > 0 &&
        h("a.button", { href, target: "_blank" }, "See it on the dashboard"),
    ),
    say(desk.againFailed),
  );
}
