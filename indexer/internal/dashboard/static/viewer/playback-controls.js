// The controls of a replay's time.

/** @import { Buttons, Command } from "./commands.js" */
/** @import { Playback } from "./playback.js" */
import { element, icon, setText } from "./element.js";

/**
 * @param {Playback} playback
 * @param {Buttons} buttons
 * @returns {{ commands: Command[], bar: HTMLElement, refresh: () => void }}
 */
export function playbackControls(playback, buttons) {
  /** @type {(label: string, key: string, icon: string, to: () => number) => Command} */
  const jump = (label, key, icon, to) => ({ label, keys: [key], icon, repeats: true, run: () => playback.seek(to()) });
  const start = jump("To the start", "Home", "M6 6v12M18 6l-8 6l8 6z", () => 0);
  const back = jump("Step back", "ArrowLeft", "M15 6l-6 6l6 6", () => playback.tick - 1);
  const forward = jump("Step forward", "ArrowRight", "M9 6l6 6l-6 6", () => playback.tick + 1);
  const end = jump("To the end", "End", "M18 6v12M6 6l8 6l-8 6z", () => playback.last);
  const toggle = { label: "Play or pause", keys: [" "], run: () => playback.toggle() };
  const slower = { label: "Slower", keys: ["-"], icon: "M6 12h12", run: () => playback.shift(-1) };
  const faster = { label: "Faster", keys: ["+", "="], icon: "M6 12h12M12 6v12", run: () => playback.shift(1) };

  const play = buttons.add(toggle);
  play.className = "viewer-play";
  const scrubber = element("input", { type: "range", min: "0", ariaLabel: "Tick" });
  scrubber.addEventListener("input", () => playback.seek(scrubber.valueAsNumber));
  const time = element("span", { className: "viewer-readout viewer-time" });
  const speed = element("span", { className: "viewer-readout viewer-speed" });
  const bar = element(
    "div",
    { className: "viewer-bar" },
    buttons.group("Time", start, back, play, forward, end),
    element("div", { className: "viewer-scrubber" }, scrubber, time),
    buttons.group("Speed", slower, speed, faster),
  );

  function refresh() {
    const label = playback.playing ? "Pause" : "Play";
    if (play.ariaLabel !== label) {
      play.ariaLabel = label;
      play.replaceChildren(icon(playback.playing ? "M7 5h2v14H7zM15 5h2v14h-2z" : "M8 5l11 7l-11 7z"));
    }
    if (scrubber.max !== String(playback.last)) {
      scrubber.max = String(playback.last);
      time.style.minWidth = `${2 * scrubber.max.length + 8}ch`;
    }
    scrubber.valueAsNumber = playback.tick;
    setText(time, `tick ${playback.tick} / ${playback.last}`);
    setText(speed, `${playback.speed}×`);
  }
  refresh();
  return { commands: [toggle, back, forward, start, end, slower, faster], bar, refresh };
}
