// A canvas that shows whatever scene it is given, from a replay or from a game in play.

/** @import { Mode } from "./renderer.js" */
/** @import { Figure, Point, Scene } from "./scene.js" */
import { Camera, clamp } from "./camera.js";
import { element } from "./element.js";
import { watchPointer } from "./pointer.js";
import { Renderer } from "./renderer.js";
import { layered, nameOf } from "./scene.js";

/** By how many pixels a click may miss. */
const reach = 12;

/** How near an edge the pointer scrolls, in pixels, and how many it scrolls in a second at the very edge. */
const edge = { reach: 48, speed: 700 };

/** A stage fires "change" when its camera, its mode or its selection does, and "select" for the last. */
export class Stage extends EventTarget {
  canvas = element("canvas", { className: "viewer-canvas", tabIndex: 0, role: "img", ariaLabel: "The game" });
  camera = new Camera();
  /** @type {Mode} */
  mode = "geometry";
  scrollsAtEdges = false;
  /** @type {string | undefined} the name of a figure */
  selected;
  /** @type {Scene | undefined} */
  scene;

  #renderer = new Renderer(this.canvas, this.camera);
  /** @type {Point | undefined} */
  #mouse;
  /** What the canvas was last painted for, or "" if that has changed. */
  #painted = "";

  /**
   * @param {AbortSignal} signal ends the stage
   * @param {{gestures?: boolean}} [options] without gestures, the pointer is left to a game in play
   */
  constructor(signal, { gestures = true } = {}) {
    super();
    const sizes = new ResizeObserver(([{ contentRect }]) => {
      this.camera.width = Math.max(contentRect.width, 1);
      this.camera.height = Math.max(contentRect.height, 1);
      this.#painted = "";
    });
    sizes.observe(this.canvas);
    signal.addEventListener("abort", () => sizes.disconnect());
    if (!gestures) return;
    watchPointer(this.canvas, {
      drag: (dx, dy) => this.change(() => this.camera.pan(-dx, -dy)),
      pinch: (factor, middle) => this.change(() => this.camera.zoomBy(factor, middle)),
      tap: (point) => this.select(nameOf(this.figureAt(point) ?? {})),
      hover: (point) => {
        this.#mouse = point;
        this.canvas.classList.toggle("viewer-pointing", Boolean(point && this.figureAt(point)));
      },
    });
  }

  /** @param {Scene} scene */
  show(scene) {
    if (scene === this.scene) return;
    if (!this.scene) this.canvas.style.aspectRatio = String(clamp(scene.view.W / scene.view.H, 1, 2));
    this.scene = scene;
    this.camera.view = scene.view;
    this.#painted = "";
  }

  /** @param {() => void} edit changes the camera or a setting */
  change(edit) {
    edit();
    this.#painted = "";
    this.dispatchEvent(new Event("change"));
  }

  /** @param {string | undefined} name */
  select(name) {
    this.change(() => (this.selected = name));
    this.dispatchEvent(new Event("select"));
  }

  /**
   * Paints, if anything has changed. Call it on each animation frame.
   * @param {number} seconds since the last call
   */
  frame(seconds) {
    this.#scroll(seconds);
    const surroundings = `${devicePixelRatio} ${getComputedStyle(this.canvas).color}`;
    if (!this.scene || this.#painted === surroundings) return;
    this.#painted = surroundings;
    this.#renderer.draw(this.scene, this.mode, this.selected);
  }

  /** @param {number} seconds */
  #scroll(seconds) {
    if (!this.scrollsAtEdges || !this.#mouse) return;
    /** @type {(at: number, size: number) => number} */
    const push = (at, size) => (at - clamp(at, edge.reach, size - edge.reach)) / edge.reach;
    const [x, y] = [push(this.#mouse.x, this.camera.width), push(this.#mouse.y, this.camera.height)];
    if (x || y) this.change(() => this.camera.pan(x * edge.speed * seconds, y * edge.speed * seconds));
  }

  /**
   * Finds the topmost figure with an `of` under a point, or else the nearest within reach.
   * @param {Point} point
   */
  figureAt({ x, y }) {
    const figures = this.scene ? layered(this.scene).filter((f) => f.of && !(f.pin && this.mode === "points")) : [];
    let [nearest, least] = [/** @type {Figure | undefined} */ (undefined), reach];
    for (const figure of figures) {
      const { left, top, right, bottom } = this.camera.bounds(figure);
      const distance = Math.hypot(x - clamp(x, left, right), y - clamp(y, top, bottom));
      if (distance <= least) [nearest, least] = [figure, distance];
    }
    return nearest;
  }
}
