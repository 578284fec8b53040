// A command is one thing that a user can do. Its key, its button and its line in the list of keys all come from it.

import { element, icon } from "./element.js";

/**
 * @typedef {object} Command
 * @property {string} label
 * @property {string[]} keys as KeyboardEvent.key has them, with letters in upper case; the first is listed
 * @property {() => void} run
 * @property {boolean} [repeats] whether holding its key runs it again
 * @property {string} [icon] a path for its button
 * @property {string} [caption] text for its button
 * @property {() => boolean} [pressed] whether it is on, if it is a toggle
 */

/** @type {Record<string, string>} */
const keyNames = { " ": "Space", Escape: "Esc", ArrowLeft: "←", ArrowRight: "→" };

/** @param {Command} command */
const keyName = ({ keys: [key] }) => keyNames[key] ?? key;

/**
 * Whether a key is for the focused element: any in a field, and Space on what it presses.
 * @param {KeyboardEvent} event
 */
function taken({ target, key }) {
  if (!(target instanceof HTMLElement)) return false;
  if (target.isContentEditable || target.matches("input:not([type=range]), textarea, select")) return true;
  return key === " " && target.matches("button, summary");
}

/**
 * @param {Command[]} commands
 * @param {AbortSignal} signal unbinds them
 */
export function bindKeys(commands, signal) {
  /** @param {KeyboardEvent} event */
  const press = (event) => {
    if (event.defaultPrevented || event.ctrlKey || event.altKey || event.metaKey || taken(event)) return;
    const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
    const command = commands.find(({ keys }) => keys.includes(key));
    if (!command) return;
    event.preventDefault();
    if (!event.repeat || command.repeats) command.run();
  };
  document.addEventListener("keydown", press, { signal });
}

/** Makes the buttons of commands, and keeps the toggles among them current. */
export class Buttons {
  /** @type {[HTMLButtonElement, () => boolean][]} */
  #toggles = [];

  /** @param {Command} command */
  add(command) {
    const { label, caption, pressed, run } = command;
    const button = element("button", { type: "button", ariaLabel: label, title: `${label} (${keyName(command)})` });
    if (command.icon) button.append(icon(command.icon));
    if (caption) button.append(caption);
    button.addEventListener("click", (event) => {
      run();
      if (event.detail > 0) button.blur(); // or else Space would press it again, and not play or pause
    });
    if (pressed) this.#toggles.push([button, pressed]);
    return button;
  }

  /**
   * @param {string} label
   * @param {(Command | HTMLElement)[]} members
   */
  group(label, ...members) {
    const children = members.map((member) => (member instanceof HTMLElement ? member : this.add(member)));
    return element("div", { className: "viewer-group", role: "group", ariaLabel: label }, ...children);
  }

  refresh() {
    for (const [button, pressed] of this.#toggles) button.ariaPressed = String(pressed());
  }
}

/** @param {Command[]} commands */
export function listKeys(commands) {
  /** @type {(key: string, effect: string) => HTMLElement} */
  const line = (key, effect) => element("li", {}, element("kbd", {}, key), " ", effect);
  return element(
    "ul",
    { className: "viewer-keys", ariaLabel: "Keys" },
    ...commands.map((command) => line(keyName(command), command.label)),
  );
}
