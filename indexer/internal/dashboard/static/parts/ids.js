// Ids and strangers' names, cut to fit.

import { h } from "../core/dom.js";
import { shorten } from "../core/format.js";
import { link } from "../core/route.js";
import { toast } from "../core/status.js";
import { avatar, icon } from "./icons.js";

/**
 * Shows a name on one line. It cannot turn the text around it right to left.
 * @param {string} text
 * @param {string} [full]
 */
export const name = (text, full = text) => h("bdi.name", { title: full }, text);

/**
 * @param {string} value
 * @param {string} href
 */
export const idLink = (value, href) => h("a.mono", { href, title: value }, shorten(value));

/**
 * Shows an id in short, with a button that copies it.
 * @param {string} value
 * @param {string} what such as "transcript hash"
 */
export const id = (value, what) =>
  h("span.id", null, h("span.mono", { title: value }, shorten(value)), copy(value, what));

/**
 * Labels the hash that fixes a game's rules.
 * @param {boolean} onChain
 * @param {string} hash
 * @returns {[label: string, value: HTMLElement]}
 */
export const rulesFact = (onChain, hash) =>
  onChain ? ["Rules hash", id(hash, "hash of the rules")] : ["Verifying key", id(hash, "verifying key's hash")];

/**
 * Shows all of an id, with a button that copies it.
 * @param {string} value
 * @param {string} what
 */
export const fullId = (value, what) => h("span.id.full", null, h("span.mono", null, value), copy(value, what));

/**
 * @param {string} value
 * @param {string} what
 */
export function copy(value, what) {
  async function onclick() {
    try {
      await navigator.clipboard.writeText(value);
      toast(`Copied the ${what}.`);
    } catch {
      // A page on plain HTTP has no clipboard, unless it is on this machine.
      prompt(`Copy the ${what}:`, value);
    }
  }
  return h("button.copy", { type: "button", title: "Copy", "aria-label": `Copy the ${what}`, onclick }, icon("copy"));
}

/**
 * @param {string} key
 * @param {string} [game] whose record the link opens
 */
export const playerLink = (key, game) =>
  h(
    "a.player",
    { href: link(`/players/${key}`, { game }), title: key },
    avatar(key),
    h("span.mono", null, shorten(key)),
  );

/**
 * @param {string} address
 * @param {string} text
 */
export const gameLink = (address, text) => h("a.plain", { href: link(`/games/${address}`) }, name(text));
