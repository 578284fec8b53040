// Turns a mouse, a pen or fingers on an element into gestures, in its own CSS pixels.

/** @import { Point } from "./scene.js" */

/**
 * @typedef {object} Gestures
 * @property {(point: Point) => void} tap
 * @property {(dx: number, dy: number) => void} drag
 * @property {(factor: number, middle: Point) => void} pinch
 * @property {(point: Point | undefined) => void} hover where a mouse is, while no button is down
 */

/** How far a press may stray and still be a tap. */
const slack = 5;

/** @type {(a: Point, b: Point) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/**
 * @param {HTMLElement} target
 * @param {Gestures} gestures
 */
export function watchPointer(target, { tap, drag, pinch, hover }) {
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  let dragging = false;
  /** @param {MouseEvent} event */
  const at = (event) => {
    const { left, top } = target.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };

  target.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    target.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, at(event));
    dragging = pressed.size > 1;
  });

  target.addEventListener("pointermove", (event) => {
    const [from, to] = [pressed.get(event.pointerId), at(event)];
    hover(from || event.pointerType === "touch" ? undefined : to);
    if (!from || (!dragging && distance(from, to) < slack)) return;
    dragging = true;
    const other = [...pressed.values()].find((point) => point !== from);
    if (!other) drag(to.x - from.x, to.y - from.y);
    else if (distance(from, other) > 0) pinch(distance(to, other) / distance(from, other), other);
    pressed.set(event.pointerId, to);
  });

  target.addEventListener("pointerup", (event) => {
    if (pressed.delete(event.pointerId) && !dragging) tap(at(event));
  });
  target.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  target.addEventListener("pointerleave", () => hover(undefined));

  // A pinch on a touchpad arrives as the wheel with Ctrl. The wheel alone is left to scroll the page.
  target.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    pinch(Math.exp(-event.deltaY / 300), at(event));
  });
}
