// The controls of how a stage is looked at, which a replay and a game in play have in common.

/** @import { Buttons, Command } from "./commands.js" */
/** @import { Mode } from "./renderer.js" */
/** @import { Stage } from "./stage.js" */
import { element, setText } from "./element.js";

const zoomStep = 1.25;
const panStep = 48;
const lens = "M4 11a7 7 0 1 0 14 0a7 7 0 1 0-14 0M16 16l5 5M8 11h6";

/**
 * @param {Stage} stage
 * @param {HTMLElement} screen what fills the screen on F11
 * @param {Buttons} buttons
 * @returns {{ commands: Command[], bar: HTMLElement }}
 */
export function viewControls(stage, screen, buttons) {
  const { camera } = stage;
  /** @type {(label: string, key: string, edit: () => void, rest?: Partial<Command>) => Command} */
  const command = (label, key, edit, rest) => ({ label, keys: [key], run: () => stage.change(edit), ...rest });
  /** @type {(label: string, key: string, caption: string, mode: Mode) => Command} */
  const mode = (label, key, caption, mode) =>
    command(label, key, () => (stage.mode = mode), { caption, pressed: () => stage.mode === mode });
  /** @type {(way: string, key: string, x: number, y: number) => Command} */
  const pan = (way, key, x, y) =>
    command(`Look ${way}`, key, () => camera.pan(x * panStep, y * panStep), { repeats: true });

  const zoomOut = command("Zoom out", "Q", () => camera.zoomBy(1 / zoomStep), { repeats: true, icon: lens });
  const zoomIn = command("Zoom in", "E", () => camera.zoomBy(zoomStep), { repeats: true, icon: lens + "M11 8v6" });
  const reset = command("Reset the view", "0", () => camera.reset(), { icon: "M4 12a8 8 0 1 0 3-6.2L4 9M4 4v5h5" });
  const pans = [pan("up", "W", 0, -1), pan("left", "A", -1, 0), pan("down", "S", 0, 1), pan("right", "D", 1, 0)];
  const modes = [
    mode("Geometry with points", "1", "With points", "both"),
    mode("Geometry only", "2", "Geometry", "geometry"),
    mode("Points only", "3", "Points", "points"),
  ];
  const edges = command("Scroll at the edges", "F10", () => (stage.scrollsAtEdges = !stage.scrollsAtEdges), {
    icon: "M12 3v18M3 12h18M9 6l3-3l3 3M9 18l3 3l3-3M6 9l-3 3l3 3M18 9l3 3l-3 3",
    pressed: () => stage.scrollsAtEdges,
  });
  const filled = () => document.fullscreenElement === screen;
  /** @type {Command} */
  const fill = {
    label: "Full screen",
    keys: ["F11"],
    run: () => void (filled() ? document.exitFullscreen() : screen.requestFullscreen()),
    icon: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
    pressed: filled,
  };
  const toggles = document.fullscreenEnabled ? [edges, fill] : [edges];

  const zoom = element("span", { className: "viewer-readout viewer-zoom" });
  const bar = element(
    "div",
    { className: "viewer-bar" },
    buttons.group("Zoom", zoomOut, zoom, zoomIn, reset),
    buttons.group("What to draw", ...modes),
    buttons.group("Screen", ...toggles),
  );
  const refresh = () => {
    setText(zoom, `${Math.round(camera.zoom * 100)}%`);
    buttons.refresh();
  };
  stage.addEventListener("change", refresh);
  screen.addEventListener("fullscreenchange", refresh);
  refresh();
  return { commands: [zoomOut, zoomIn, reset, ...pans, ...modes, ...toggles], bar };
}
