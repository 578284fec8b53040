// Why the page cannot go on, and what to do about it.

/** @import { Desk, Problem } from "./types.js" */
import { h } from "../core/dom.js";
import { ago, capital } from "../core/format.js";
import { icon } from "../parts/icons.js";
import { card } from "../parts/layout.js";

const newLink = "Ask whoever runs the host for a new link.";

/** @type {Record<string, {title: string, advice: string, retry?: string, plain?: boolean}>} plain ones need no detail */
const kinds = {
  none: {
    title: "Open a link to play",
    advice: "A host gives each player a link to this page.",
    plain: true,
  },
  link: {
    title: "This link is not valid, or has expired",
    advice: `Check that you have all of it, with the part after the #. Rooms do not last long. ${newLink}`,
    plain: true,
  },
  taken: {
    title: "This seat is taken",
    advice: "A seat belongs to the first browser that opens its link. Use that browser, or ask for a link of your own.",
    plain: true,
  },
  full: { title: "The room is full", advice: "Try again when someone has left.", retry: "Try again" },
  replaced: {
    title: "This link is open in another tab",
    advice: "The match goes on there.",
    retry: "Play here instead",
    plain: true,
  },
  unreachable: {
    title: "The host does not answer",
    advice:
      "Check that it is running, and your connection. A signed round can be settled from its files, without the host.",
    retry: "Try again",
    plain: true,
  },
  refused: { title: "The host refuses this page", advice: newLink, retry: "Try again" },
  game: {
    title: "The host has another version of the game",
    advice: "Reload this page. If that does not help, the host must be built again, with its page, from one source.",
    retry: "Reload",
  },
  terms: { title: "The terms were not accepted", advice: `Nothing was signed. ${newLink}` },
  dishonest: { title: "The host broke the rules", advice: "This page signs nothing more. Keep the match's files." },
  draw: {
    title: "This game cannot be shown",
    advice: "Give its world.Game a Draw function, and start the host again. Until then only bots can play it.",
  },
  controls: {
    title: "This game cannot be played by hand",
    advice: "Give its world.Game a Controls function, and start the host again. Until then only bots can play it.",
  },
  storage: {
    title: "This browser cannot keep your key",
    advice: "Let this site store data, and reload the page.",
    retry: "Reload",
  },
  load: {
    title: "The game could not be loaded",
    advice: "Check that the host is running, and that this browser allows WebAssembly.",
    retry: "Try again",
  },
  other: { title: "The match cannot go on", advice: "Reload the page to take your seat again.", retry: "Reload" },
};

/** @param {Problem} problem */
export function explain({ kind, text }) {
  const { title, advice, retry, plain } = kinds[kind] ?? kinds.other;
  const reload = () => location.reload();
  return {
    title,
    body: [
      !plain && h("p", null, capital(text).replace(/\.?$/, ".")),
      h("p", null, advice),
      retry && h("button.button", { type: "button", onclick: reload }, retry),
    ],
  };
}

/**
 * A page that has only a problem to tell, and the matches that this browser keeps.
 * @param {Problem} problem
 * @param {{folder: string, saved: number}[]} folders
 * @param {Desk["download"]} download
 */
export function problemPage(problem, folders, download) {
  const { title, body } = explain(problem);
  const kept = folders.map(({ folder, saved }) =>
    h(
      "li",
      { "data-key": folder },
      h("span.mono", null, folder),
      h("span.muted", null, ago(saved / 1000)),
      h("button.button", { type: "button", onclick: () => download(folder) }, icon("download"), "Files"),
    ),
  );
  const picture = icon(problem.kind === "none" ? "play" : "warning");
  return [
    h("div.state.card", { role: "alert", "data-problem": problem.kind }, picture, h("h1", null, title), body),
    kept.length > 0 && card("Matches in this browser", null, h("ul.play-list.play-kept", null, kept)),
  ];
}
