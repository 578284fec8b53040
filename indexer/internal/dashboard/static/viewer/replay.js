// The replay viewer: a stage and its controls, fed from a stored round.

/** @import { Command } from "./commands.js" */
import { bindKeys, Buttons, listKeys } from "./commands.js";
import { element } from "./element.js";
import { Inspector } from "./inspector.js";
import { Playback } from "./playback.js";
import { playbackControls } from "./playback-controls.js";
import { Source } from "./source.js";
import { Stage } from "./stage.js";
import { viewControls } from "./view-controls.js";

/**
 * @typedef {object} Options
 * @property {string} url of a round's replay
 * @property {string} [title]
 * @property {number} [tick] to pause at; without one, or at 0, the replay plays
 * @property {EventTarget} [changes] has a "change" event whenever the round may have other ticks
 * @property {boolean} [live] whether to start at the last tick, and so follow new ones
 * @property {(tick: number) => void} [onTick] is told each tick that is shown
 * @property {() => void} [onLeave]
 */

/** The most seconds that one frame moves on, so that a hidden tab does not skip the round. */
const longestFrame = 0.25;

/**
 * Shows a replay in an element, and returns a function that removes it.
 * @param {HTMLElement} parent
 * @param {Options} options
 */
export function mountReplay(parent, options) {
  const root = parent.appendChild(element("div", { className: "viewer" }));
  let { tick } = options;
  let life = new AbortController();

  async function open() {
    life.abort();
    life = new AbortController();
    const { signal } = life;
    /** @type {Command} */
    const leave = {
      label: "Leave",
      keys: ["Escape"],
      icon: "M6 6l12 12M18 6L6 18",
      run: () => void (document.fullscreenElement ? document.exitFullscreen() : options.onLeave?.()),
    };
    bindKeys([leave], signal);
    root.replaceChildren(element("p", { className: "viewer-notice", role: "status" }, "Loading the replay…"));
    /** @param {number} shown */
    const onTick = (shown) => options.onTick?.((tick = shown));
    try {
      const source = await Source.open(options.url, signal);
      if (!signal.aborted) run(root, source, { ...options, tick, onTick }, { leave, retry: open, signal });
    } catch (error) {
      if (!signal.aborted) root.replaceChildren(problem(/** @type {Error} */ (error), open));
    }
  }

  void open();
  return () => {
    life.abort();
    root.remove();
  };
}

/**
 * @param {Error} error
 * @param {() => void} retry
 */
function problem({ message }, retry) {
  return element(
    "div",
    { className: "viewer-notice viewer-problem", role: "alert" },
    element("strong", {}, "The replay cannot be shown"),
    element("p", {}, message),
    element("button", { type: "button", onclick: retry }, "Try again"),
  );
}

/**
 * @param {HTMLElement} root
 * @param {Source} source
 * @param {Options} options
 * @param {{ leave: Command, retry: () => void, signal: AbortSignal }} mount
 */
function run(root, source, { url, title, tick, changes, live, onTick }, { leave, retry, signal }) {
  const stage = new Stage(signal);
  stage.canvas.ariaLabel = title ?? `A round of ${source.summary.game}`;
  const inspector = new Inspector(stage, (tick, of) => source.values(tick, of));
  const playback = new Playback(source.summary.ticks, source.summary.rate);
  playback.seek(tick || (live ? playback.last : 0));
  playback.playing = !tick && !live && !matchMedia("(prefers-reduced-motion: reduce)").matches;

  const buttons = new Buttons();
  const time = playbackControls(playback, buttons);
  const view = viewControls(stage, root, buttons);
  view.bar.append(buttons.group("Replay", leave));
  const commands = [
    ...time.commands,
    ...view.commands,
    { label: "Inspect the previous", keys: ["P"], repeats: true, run: () => inspector.cycle(-1) },
    { label: "Inspect the next", keys: ["N"], repeats: true, run: () => inspector.cycle(1) },
  ];
  bindKeys(commands, signal);

  const overlay = element("div", { className: "viewer-overlay" });
  const screen = element("div", { className: "viewer-screen" }, stage.canvas, overlay);
  const player = element("div", { className: "viewer-player" }, screen, time.bar, view.bar);
  root.replaceChildren(
    element("div", { className: "viewer-layout" }, player, inspector.element),
    listKeys([...commands, leave]),
  );

  const waiting = element("p", { className: "viewer-notice viewer-waiting", role: "status" }, "Loading…");
  /** @type {ReturnType<Source["scene"]> | null} what the source last gave for the tick that was due */
  let last = null;
  let shown = -1;
  let before = performance.now();

  let isStale = changes !== undefined; // a change may have come while the source opened
  let isReopening = false;
  changes?.addEventListener("change", () => (isStale = true), { signal });

  async function reopen() {
    [isStale, isReopening] = [false, true];
    // If the server is away, the page says so, and there is a change when it is back.
    const next = await Source.open(url, signal).catch(() => source);
    if (next.summary.version !== source.summary.version) {
      [source, shown] = [next, -1];
      playback.resize(next.summary.ticks);
    }
    isReopening = false;
  }

  /** @param {number} now */
  function frame(now) {
    if (signal.aborted) return;
    requestAnimationFrame(frame);
    if (isStale && !isReopening) void reopen();
    const seconds = Math.min(Math.max(now - before, 0) / 1000, longestFrame);
    before = now;
    if (shown === playback.tick) playback.advance(seconds); // time waits for a scene that is on its way

    const due = source.scene(playback.tick);
    if (due instanceof Error) {
      playback.playing = false;
      if (due !== last) overlay.replaceChildren(problem(due, retry));
    } else if (due !== last) {
      overlay.replaceChildren(...(due ? [] : [waiting]));
    }
    last = due;
    if (due && !(due instanceof Error) && shown !== playback.tick) {
      shown = playback.tick;
      stage.show(due);
      inspector.follow(shown);
      root.dataset.tick = String(shown);
      onTick?.(shown);
    }
    stage.frame(seconds);
    time.refresh();
  }
  requestAnimationFrame(frame);
}
