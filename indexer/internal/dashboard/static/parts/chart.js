// A chart of values over time. It is laid out in percent, so it fits any width with its text unscaled.

import { h, svg } from "../core/dom.js";
import { date } from "../core/format.js";
import { patch } from "../core/patch.js";

/**
 * @typedef {object} Chart
 * @property {string} title
 * @property {"bars" | "line"} shape
 * @property {number} interval the seconds between points
 * @property {{time: number, value: number | null}[]} points null where there is nothing to measure
 * @property {[value: string, note: string]} summary shown while no point is picked
 * @property {(value: number) => string} format
 * @property {(value: number) => string} formatAxis
 * @property {number[]} [steps] the round distances between grid lines, where they are not powers of ten
 * @property {string} [blank] shown instead of the plot
 */

const [top, bottom] = [8, 148]; // of the plot, in pixels
const gridLines = 4; // at most, above zero

/** The time picked on each chart, by title, so that a live update keeps it. @type {Map<string, number>} */
const picked = new Map();

/**
 * @param {Chart} spec
 * @returns {HTMLElement}
 */
export function chart(spec) {
  const index = spec.points.findIndex(({ time }) => time === picked.get(spec.title));
  const [value, note] = index < 0 ? spec.summary : read(spec, index);
  return h(
    "section.card.chart",
    { "data-key": spec.title },
    h("h2", null, spec.title),
    h("p.readout", null, h("strong", null, value), h("span", null, note)),
    spec.blank ? h("p.blank", null, spec.blank) : slider(spec, index),
  );
}

/**
 * @param {Chart} spec
 * @param {number} index
 */
function read({ points, interval, format }, index) {
  const { time, value } = points[index];
  /** @type {Intl.DateTimeFormatOptions} */
  const day = { month: "short", day: "numeric" };
  // Days are the server's, which are UTC's.
  const style = interval < 86400 ? { ...day, ...clock } : { ...day, timeZone: "UTC" };
  return [value === null ? "No rounds" : format(value), date(time, style)];
}

/** @type {Intl.DateTimeFormatOptions} */
const clock = { hour: "2-digit", minute: "2-digit" };

/**
 * The plot, on which the pointer or the arrow keys pick a point.
 * @param {Chart} spec
 * @param {number} index
 */
function slider(spec, index) {
  const last = spec.points.length - 1;
  const current = index < 0 ? last : index;

  /** @type {(event: Event, to: number | null) => void} */
  const pick = (event, to) => {
    if (to === null) picked.delete(spec.title);
    else picked.set(spec.title, spec.points[Math.max(0, Math.min(last, to))].time);
    const shown = /** @type {Element} */ (event.currentTarget).closest(".chart");
    if (shown) patch(shown, chart(spec));
  };
  const point = (/** @type {PointerEvent} */ event) => {
    const box = /** @type {Element} */ (event.currentTarget).getBoundingClientRect();
    pick(event, Math.floor(((event.clientX - box.left) / box.width) * (last + 1)));
  };
  const keys = new Map(Object.entries({ ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: last }));

  return h(
    "div.plot",
    {
      role: "slider",
      tabindex: 0,
      "aria-label": spec.title,
      "aria-valuemin": 0,
      "aria-valuemax": last,
      "aria-valuenow": current,
      "aria-valuetext": read(spec, current).join(", "),
      onpointermove: point,
      onpointerdown: point,
      onpointerleave: (event) => event.pointerType === "mouse" && pick(event, null),
      onfocus: (event) => pick(event, current),
      onblur: (event) => event.currentTarget.isConnected && pick(event, null),
      onkeydown(event) {
        const to = keys.get(event.key);
        if (to === undefined || event.altKey) return;
        event.preventDefault();
        pick(event, to);
      },
    },
    plot(spec, index),
  );
}

/**
 * Returns the least round step that spans a value in a few grid lines.
 * @param {number} most
 * @param {number[]} [steps]
 */
function stepFor(most, steps = []) {
  const least = Math.max(1, most / gridLines);
  const power = 10 ** Math.floor(Math.log10(least));
  return [...steps, power, 2 * power, 5 * power].find((step) => step >= least) ?? 10 * power;
}

/**
 * @param {Chart} spec
 * @param {number} index
 */
function plot({ points, shape, interval, steps, formatAxis }, index) {
  const most = Math.max(gridLines, ...points.map(({ value }) => value ?? 0));
  const step = stepFor(most, steps);
  const lines = Math.ceil(most / step);
  const x = (/** @type {number} */ i) => `${(100 * i) / points.length}%`;
  const y = (/** @type {number} */ value) => bottom - ((bottom - top) * value) / (lines * step);

  const grid = Array.from({ length: lines + 1 }, (_, line) => [
    svg("line.grid", { x1: 0, x2: "100%", y1: y(line * step), y2: y(line * step) }),
    svg("text.y", { x: -8, y: y(line * step) + 4 }, line ? formatAxis(line * step) : "0"),
  ]);
  /** @type {Intl.DateTimeFormatOptions} */
  const style = interval < 86400 ? clock : { month: "short", day: "numeric", timeZone: "UTC" };
  const labelEvery = Math.ceil(points.length / 4);
  const times = points.map(
    ({ time }, i) =>
      (points.length - 2 - i) % labelEvery === 0 && svg("text.x", { x: x(i + 0.5), y: bottom + 20 }, date(time, style)),
  );
  const marks = points.map(({ value }, i) => {
    if (value === null) return null;
    if (shape === "bars") {
      const height = value && Math.max(2, bottom - y(value));
      return svg("rect.mark", { x: x(i + 0.14), width: x(0.72), y: bottom - height, height, rx: 1.5 });
    }
    const before = points[i - 1]?.value ?? null;
    return [
      before !== null && svg("line.join", { x1: x(i - 0.5), y1: y(before), x2: x(i + 0.5), y2: y(value) }),
      svg("circle.mark", { cx: x(i + 0.5), cy: y(value), r: i === index ? 4.5 : 2.5 }),
    ];
  });
  const band = index >= 0 && svg("rect.band", { x: x(index), width: x(1), y: top, height: bottom - top });
  return svg("svg", { height: bottom + 26, "aria-hidden": "true" }, band, grid, times, marks);
}
