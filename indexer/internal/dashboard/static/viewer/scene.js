// A scene as Go's world.Scene writes it, and its geometry. Every number in one is an integer in the game's units.

/**
 * @typedef {object} Shape
 * @property {"box" | "circle" | "polygon" | "line" | "text"} kind
 * @property {number[]} at
 * @property {string} [color]
 * @property {string} [bottom]
 * @property {number} [radius]
 * @property {number} [stroke]
 * @property {string} [text]
 * @property {"left" | "right"} [align]
 *
 * @typedef {object} Figure
 * @property {number} [x]
 * @property {number} [y]
 * @property {number} [z]
 * @property {number} [unit]
 * @property {[number, number]} [aim]
 * @property {number} [shadow]
 * @property {number} [fade]
 * @property {string} [pin]
 * @property {string} [of]
 * @property {string} [name]
 * @property {Shape[]} [shapes]
 *
 * @typedef {{ X: number, Y: number, W: number, H: number }} View
 * @typedef {{ view: View, backdrop?: string, rate?: number, figures?: Figure[] }} Scene
 * @typedef {{ x: number, y: number }} Point
 * @typedef {{ left: number, top: number, right: number, bottom: number }} Bounds
 */

/** About how wide a letter is, as a share of a text's size. */
const letterWidth = 0.6;

/**
 * What a figure is called, if it stands for a part of the state.
 * @param {Figure} figure
 */
export const nameOf = (figure) => (figure.of ? (figure.name ?? figure.of) : undefined);

/**
 * A scene's figures from the bottom to the top.
 * @param {Scene} scene
 */
export const layered = ({ figures = [] }) => [...figures.filter((f) => !f.pin), ...figures.filter((f) => f.pin)];

/**
 * A shape's vertices. A circle has its centre, and a text none.
 * @param {Shape} shape
 * @returns {Point[]}
 */
export function vertices({ kind, at }) {
  const [x, y, w, h] = at;
  switch (kind) {
    case "box":
      return corners({ left: x, top: y, right: x + w, bottom: y + h });
    case "circle":
      return [{ x, y }];
    case "text":
      return [];
    default:
      return Array.from({ length: at.length >> 1 }, (_, i) => ({ x: at[2 * i], y: at[2 * i + 1] }));
  }
}

/**
 * Points that span a shape.
 * @param {Shape} shape
 * @returns {Point[]}
 */
export function extent(shape) {
  const [x, y, size] = shape.at;
  if (shape.kind === "circle") return corners({ left: x - size, top: y - size, right: x + size, bottom: y + size });
  if (shape.kind !== "text") return vertices(shape);
  const width = (shape.text ?? "").length * size * letterWidth;
  const left = x - width * { left: 0, center: 0.5, right: 1 }[shape.align ?? "center"];
  return corners({ left, top: y - size / 2, right: left + width, bottom: y + size / 2 });
}

/**
 * The least rectangle around some points.
 * @param {Point[]} points
 * @returns {Bounds}
 */
export function around(points) {
  const bounds = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const { x, y } of points) {
    bounds.left = Math.min(bounds.left, x);
    bounds.top = Math.min(bounds.top, y);
    bounds.right = Math.max(bounds.right, x);
    bounds.bottom = Math.max(bounds.bottom, y);
  }
  return bounds;
}

/** @param {Bounds} bounds */
const corners = ({ left, top, right, bottom }) => [
  { x: left, y: top },
  { x: right, y: top },
  { x: right, y: bottom },
  { x: left, y: bottom },
];
