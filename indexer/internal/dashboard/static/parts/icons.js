import { svg } from "../core/dom.js";

const paths = {
  copy: "M9 9h11v11H9zM15 5V4H4v11h1",
  play: "M7 4l13 8-13 8z",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  upload: "M12 16V5M7 9l5-5 5 5M5 20h14",
  check: "M5 13l5 5L19 7",
  warning: "M12 3L2 20h20zM12 10v4M12 17v.1",
  cup: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3c0 4 2 5 4 5M17 6h4c0 4-2 5-4 5M12 15v5M8 20h8",
  empty: "M3 13l3-8h12l3 8v6H3zM3 13h5l1 3h6l1-3h5",
  search: "M4 11a7 7 0 1 0 14 0 7 7 0 1 0-14 0M16 16l5 5",
  close: "M6 6l12 12M18 6L6 18",
};

/** @typedef {keyof paths} IconName */

/** @param {IconName} name */
export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: paths[name] }));

/**
 * Draws a player's mark: a mirrored pattern and a hue, from the last digits of the key.
 * @param {string} key
 */
export function avatar(key) {
  const pattern = parseInt(key.slice(-4), 16) | (1 << 12);
  const hue = parseInt(key.slice(-7, -4), 16) % 360;
  let d = "";
  for (let bit = 0; bit < 15; bit++) {
    const [x, y] = [Math.floor(bit / 5), bit % 5];
    if ((pattern >> bit) & 1) d += `M${x} ${y}h1v1h-1zM${4 - x} ${y}h1v1h-1z`;
  }
  return svg(
    "svg.avatar",
    { viewBox: "-2 -2 9 9", "aria-hidden": "true" },
    svg("rect", { x: -2, y: -2, width: 9, height: 9, rx: 2.2, fill: `oklch(0.56 0.13 ${hue})` }),
    svg("path", { d, fill: "#fff" }),
  );
}
