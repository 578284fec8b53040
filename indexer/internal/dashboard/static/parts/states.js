// What stands in for content: while it loads, when there is none, and when it cannot be had.

/** @import { Child } from "../core/dom.js" */
/** @import { View } from "../core/screen.js" */
/** @import { IconName } from "./icons.js" */
import { ApiError } from "../core/api.js";
import { h } from "../core/dom.js";
import { capital } from "../core/format.js";
import { currentRoute, link } from "../core/route.js";
import { icon } from "./icons.js";
import { copy } from "./ids.js";

export const loading = () =>
  h("div.loading", { role: "status", "aria-label": "Loading" }, h("div"), h("div"), h("div"));

/**
 * @param {string} title
 * @param {Child} advice
 * @param {Child[]} actions
 */
export const empty = (title, advice, ...actions) =>
  h("div.state", null, icon("empty"), h("h2", null, title), h("p", null, advice), actions);

/** @param {string} title */
export const runTheDemo = (title) =>
  empty(
    title,
    "Run the demo on this ledger. Bots play a match and prove each round, and it appears here as it happens.",
    h("div.command", null, h("code", null, "tickproof demo"), copy("tickproof demo", "command")),
  );

/**
 * A page that has only something to say.
 * @param {IconName} picture
 * @param {string} title
 * @param {Child[]} body
 * @returns {View}
 */
export const message = (picture, title, ...body) => ({
  title,
  content: h("div.state.card", null, icon(picture), h("h1", { tabindex: -1 }, title), body),
});

export const homeButton = () => h("a.button", { href: "#/" }, "Go to the overview");

/** @param {Error} error */
export function failure(error) {
  const say = (/** @type {string} */ text) => h("p", null, text);
  const reason = say(capital(error.message).replace(/\.?$/, "."));
  const reload = h("button.button", { type: "button", onclick: () => location.reload() }, "Reload");
  if (!(error instanceof ApiError)) {
    console.error(error);
    return message(
      "warning",
      "This page could not be drawn",
      reason,
      say("Reload it; if it fails again, report it."),
      reload,
    );
  }
  if (error.status === 0) {
    const advice = ["Check that ", h("code", null, "tickproof serve"), " is running. This page keeps trying."];
    return message("warning", "The indexer does not answer", h("p", null, advice));
  }
  if (error.status === 404) {
    const advice = "Check the id. What is new appears here once it is indexed; what a reorganisation dropped is gone.";
    return message("search", "Not on this ledger", say(advice), homeButton());
  }
  if (error.status === 400 || error.status === 422) {
    const { path, query } = currentRoute();
    const clear = h("a.button", { href: link(path) }, "Open it without filters");
    return message("warning", "This link is not valid", reason, Object.keys(query).length ? clear : homeButton());
  }
  return message(
    "warning",
    "The indexer could not answer",
    reason,
    say("Check its log. This page keeps trying."),
    reload,
  );
}
