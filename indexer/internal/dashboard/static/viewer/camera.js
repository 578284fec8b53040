// Where a scene's figures fall on the screen. This is where the game's integers become floats.

/** @import { Bounds, Figure, Point, View } from "./scene.js" */
import { around, extent } from "./scene.js";

const zoomLimits = { least: 1 / 4, most: 64 };

/** The least size of the screen in a pinned figure's units, and the most pixels that one of them takes. */
const display = { width: 600, height: 330, mostScale: 1.2 };

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** A camera has one scale for both axes, so zooming keeps the aspect. The screen is measured in CSS pixels. */
export class Camera {
  width = 1;
  height = 1;
  /** @type {View} */
  view = { X: 0, Y: 0, W: 1, H: 1 };
  /** 1 fits the view to the screen. */
  zoom = 1;
  /** From the view's middle, so that a game may move its view. */
  #offset = { x: 0, y: 0 };

  /** Pixels in one of the game's units. */
  get scale() {
    return this.zoom * Math.min(this.width / this.view.W, this.height / this.view.H);
  }

  reset() {
    this.zoom = 1;
    this.#offset = { x: 0, y: 0 };
  }

  /**
   * Looks some pixels farther right and down, but never away from the whole view.
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    const { W, H } = this.view;
    this.#offset.x = clamp(this.#offset.x + dx / this.scale, -W / 2, W / 2);
    this.#offset.y = clamp(this.#offset.y + dy / this.scale, -H / 2, H / 2);
  }

  /**
   * Multiplies the zoom, and keeps a point of the screen still.
   * @param {number} factor
   * @param {Point} [still]
   */
  zoomBy(factor, still = { x: this.width / 2, y: this.height / 2 }) {
    const before = this.zoom;
    this.zoom = clamp(before * factor, zoomLimits.least, zoomLimits.most);
    const growth = this.zoom / before - 1;
    this.pan((still.x - this.width / 2) * growth, (still.y - this.height / 2) * growth);
  }

  /**
   * The transform from a figure's shapes to the screen.
   * @param {Figure} figure
   */
  place({ x = 0, y = 0, z = 0, unit = 1, aim = [1, 0], pin }) {
    const [origin, scale] = pin ? this.#pinned(pin) : this.#world();
    const length = Math.hypot(...aim) / (scale * unit);
    const [cos, sin] = [aim[0] / length, aim[1] / length];
    const mirror = aim[0] < 0 ? -1 : 1;
    return new DOMMatrix([cos, sin, -sin * mirror, cos * mirror, origin.x + x * scale, origin.y + (y - z) * scale]);
  }

  /**
   * The part of the screen that a figure covers.
   * @param {Figure} figure
   * @returns {Bounds}
   */
  bounds(figure) {
    const matrix = this.place(figure);
    const points = figure.shapes?.flatMap(extent) ?? [{ x: 0, y: 0 }];
    return around(points.map((point) => matrix.transformPoint(point)));
  }

  /** @returns {[Point, number]} */
  #world() {
    const { view, scale } = this;
    const x = this.width / 2 - (view.X + view.W / 2 + this.#offset.x) * scale;
    const y = this.height / 2 - (view.Y + view.H / 2 + this.#offset.y) * scale;
    return [{ x, y }, scale];
  }

  /**
   * @param {string} pin
   * @returns {[Point, number]}
   */
  #pinned(pin) {
    /** @type {(start: string, end: string) => number} */
    const share = (start, end) => (pin.includes(start) ? 0 : pin.includes(end) ? 1 : 0.5);
    const scale = Math.min(this.width / display.width, this.height / display.height, display.mostScale);
    return [{ x: this.width * share("left", "right"), y: this.height * share("top", "bottom") }, scale];
  }
}
