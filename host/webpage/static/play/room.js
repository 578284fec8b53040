// The room around the game: the players and their score, the rounds, and the controls.

/** @import { Desk, Report, Round } from "./types.js" */
import { h } from "../core/dom.js";
import { count, percent, shorten } from "../core/format.js";
import { avatar, icon } from "../parts/icons.js";
import { badge, card, heading } from "../parts/layout.js";
import { notice } from "./notice.js";
import { awaited, goal, playerName, verdict } from "./words.js";

/**
 * @param {Report} report
 * @param {Desk} desk
 */
export function roomPage(report, desk) {
  const { game, seat, phase, tick, round } = report;
  const role = seat < 0 ? badge("Watching") : badge(`You are ${playerName(seat)}`, "accent");
  const signers = report.instance && (report.refereed ? "The host referees." : "Every player signs each round.");
  const below = [goal(report), signers];
  const screen = h(
    "section.play-screen.card",
    { "data-phase": phase, "data-round": round, "data-tick": tick, "data-problem": report.problem?.kind },
    h("div", { id: "stage", "data-own": true }),
    h("div.play-notice", { role: "status" }, notice(report, desk)),
  );
  return [
    heading(h("bdi.name", null, game), { beside: role, below, actions: actions(report, desk) }),
    h(
      "div.play-layout",
      null,
      screen,
      h("div.play-side", null, players(report, desk), rounds(report)),
      report.help && help(report.help),
    ),
  ];
}

/**
 * @param {Report} report
 * @param {Desk} desk
 */
function actions({ instance, folder = "", rounds }, { dashboard, download }) {
  const match = { id: "dashboard", href: `${dashboard}#/matches/${instance}`, target: "_blank" };
  const files = {
    id: "files",
    type: "button",
    title: "Unpack them and run tickproof settle on the folder, to settle a signed round without the host",
    onclick: () => download(folder),
  };
  return [
    rounds.some((round) => round.over) && h("button.button", files, icon("download"), "Match files"),
    dashboard && rounds.length > 0 && h("a.button", match, "Dashboard"),
  ];
}

/**
 * @param {Report} report
 * @param {Desk} desk
 */
function players(report, { key }) {
  const live = report.connected && !report.problem;
  const rows = report.seats.map(({ present, awaited, dropped }, seat) => {
    const trouble = dropped ? "Dropped" : !present ? "Not here" : awaited && "Lagging";
    const own =
      seat === report.seat && h("span.player", { title: `Your public key: ${key}` }, avatar(key), shorten(key));
    const won = report.rounds.filter((round) => round.over && round.winner === seat).length;
    return h(
      "li",
      { "data-seat": seat },
      h("div", null, h("b", null, playerName(seat), own && " (you)"), own && h("div.note.mono", null, own)),
      live && trouble && badge(trouble, "warning"),
      h("span.figure", { "aria-label": `${count(won, "round")} won` }, won),
    );
  });
  return card("Players", "Rounds won", h("ul.play-list", { id: "players" }, rows));
}

/** @param {Report} report */
function rounds(report) {
  const rows = report.rounds.map((round, number) =>
    h(
      "li",
      { "data-round": number },
      h(
        "div",
        null,
        h("b", null, `Round ${number}`),
        round.over && h("div.note", null, verdict(report, round.winner)),
        round.problem && h("div.note", null, round.problem),
      ),
      progress(round, report),
    ),
  );
  const none = h("li.muted", null, "Each is signed, proved and settled in turn.");
  return card("Rounds", null, h("ul.play-list", { id: "rounds" }, rows.length ? rows : none));
}

/**
 * @param {Round} round
 * @param {Report} report
 */
function progress({ over, signed, proved, chunks, settled, problem }, report) {
  const stopped = report.problem || report.phase === "ended";
  if (settled) return badge([icon("check"), "Settled"], "good");
  if (signed && chunks && !stopped) return badge(`Proving ${percent(proved, chunks)}`, "accent");
  if (signed) return badge("Signed", "accent");
  if (stopped || problem) return badge("Not signed", "warning");
  return badge(over ? "Signing" : "In play");
}

/** @param {NonNullable<Report["help"]>} hints */
function help(hints) {
  const rows = hints.map(({ keys, does }) => h("li", null, h("kbd", null, keys), h("span", null, does)));
  return h("ul.play-help", { "aria-label": "Controls" }, rows);
}

/**
 * The state of the connection, for the header.
 * @param {Report} report
 * @returns {[state: string, text: string]}
 */
export function pulse(report) {
  if (report.problem) return ["offline", "Stopped"];
  if (report.phase === "ended") return ["connecting", "Ended"];
  if (report.phase === "connecting") return ["connecting", "Connecting"];
  if (!report.connected) return ["offline", "Reconnecting"];
  if (report.phase === "playing" && awaited(report)) return ["behind", "Waiting"];
  return ["live", report.roundTrip < 0 ? "Connected" : `Round trip ${report.roundTrip} ms`];
}
