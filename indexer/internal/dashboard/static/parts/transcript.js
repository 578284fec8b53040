// Taking a round's transcript from the indexer, and giving it one.

import { put, url } from "../core/api.js";
import { h } from "../core/dom.js";
import { capital } from "../core/format.js";
import { refresh } from "../core/screen.js";
import { toast } from "../core/status.js";
import { icon } from "./icons.js";

/**
 * @param {string} instance
 * @param {number} round
 */
export function download(instance, round) {
  const href = url(`/matches/${instance}/rounds/${round}/transcript`);
  const attributes = {
    href,
    download: `${instance.slice(0, 18)}-round-${round}.json`,
    title: "Download the transcript",
  };
  return h("a.button", attributes, icon("download"), "Transcript");
}

/**
 * A button that uploads a transcript, and keeps the reason for a refusal beside it.
 * @param {string} path of the round, in the API
 */
export function upload(path) {
  const outcome = h("span.outcome", { role: "status" });
  const input = /** @type {HTMLInputElement} */ (
    h("input.unseen", { type: "file", accept: ".json,application/json", onchange: send })
  );

  async function send() {
    const file = input.files?.[0];
    if (!file) return;
    outcome.textContent = "Checking…";
    outcome.classList.remove("refused");
    try {
      await put(`${path}/transcript`, file);
      outcome.textContent = "";
      toast("The transcript has the settled hash, and is stored.");
      refresh();
    } catch (error) {
      outcome.textContent = capital(/** @type {Error} */ (error).message);
      outcome.classList.add("refused");
    }
    input.value = "";
  }

  const button = h(
    "label.button",
    { title: "A replay needs the round's transcript" },
    input,
    icon("upload"),
    "Upload transcript",
  );
  return h("div.upload", { "data-own": true, "data-key": path }, outcome, button);
}
