// Paints a scene on a canvas. It keeps nothing from one scene to the next.

/** @import { Camera } from "./camera.js" */
/** @import { Figure, Point, Scene, Shape } from "./scene.js" */
import { around, extent, layered, nameOf, vertices } from "./scene.js";

/** @typedef {"both" | "geometry" | "points"} Mode */

/** Stands out where a game names a colour that does not exist. */
const unknownColor = "#ff00ff";

export class Renderer {
  #context;
  #camera;
  #font = "";

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   */
  constructor(canvas, camera) {
    this.#context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.#camera = camera;
  }

  /**
   * @param {Scene} scene
   * @param {Mode} mode
   * @param {string} [selected] the name of the figures to mark
   */
  draw(scene, mode, selected) {
    const context = this.#context;
    const { canvas } = context;
    const style = getComputedStyle(canvas);
    const width = Math.round(this.#camera.width * devicePixelRatio);
    const height = Math.round(this.#camera.height * devicePixelRatio);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    this.#font = style.fontFamily;
    context.reset();
    context.lineCap = context.lineJoin = "round";
    context.textBaseline = "middle";

    const figures = layered(scene);
    if (mode !== "points") {
      context.fillStyle = this.#color(scene.backdrop ?? "transparent");
      context.fillRect(0, 0, width, height);
      for (const figure of figures) this.#figure(figure);
    }
    context.globalAlpha = 1;
    this.#transform(new DOMMatrix());
    if (mode !== "geometry") this.#points(figures, style);
    for (const figure of figures) if (selected && nameOf(figure) === selected) this.#mark(figure);
  }

  /** @param {DOMMatrix} matrix to CSS pixels */
  #transform(matrix) {
    const { canvas } = this.#context;
    const density = new DOMMatrix().scale(canvas.width / this.#camera.width, canvas.height / this.#camera.height);
    this.#context.setTransform(density.multiply(matrix));
  }

  /**
   * The canvas ignores a bad colour in one place and throws in another, so each is tried first.
   * @param {string} color
   */
  #color(color) {
    this.#context.fillStyle = unknownColor;
    this.#context.fillStyle = color;
    return this.#context.fillStyle;
  }

  /** @param {Figure} figure */
  #figure(figure) {
    const context = this.#context;
    context.globalAlpha = Math.max(1 - Math.max(figure.fade ?? 0, 0) / 100, 0);
    if (figure.shadow) this.#shadow(figure, Math.abs(figure.shadow));
    const matrix = this.#camera.place(figure);
    this.#transform(matrix);
    for (const shape of figure.shapes ?? []) {
      if (!shape.color) continue;
      if (shape.kind === "text") this.#text(shape, shape.color, matrix);
      else this.#shape(shape, shape.color);
    }
  }

  /**
   * @param {Figure} figure
   * @param {number} radius
   */
  #shadow(figure, radius) {
    const context = this.#context;
    this.#transform(this.#camera.place({ ...figure, z: 0, aim: undefined }));
    context.fillStyle = "#0a1a3333";
    context.beginPath();
    context.ellipse(0, 0, radius, radius * 0.45, 0, 0, 2 * Math.PI);
    context.fill();
  }

  /**
   * @param {Shape} shape
   * @param {string} color
   */
  #shape(shape, color) {
    const context = this.#context;
    const [x, y, w, h] = shape.at;
    context.beginPath();
    if (shape.kind === "box") context.roundRect(x, y, w, h, Math.abs(shape.radius ?? 0));
    else if (shape.kind === "circle") context.arc(x, y, Math.abs(w), 0, 2 * Math.PI);
    else for (const point of vertices(shape)) context.lineTo(point.x, point.y);
    if (shape.kind !== "line") context.closePath();

    context.fillStyle = context.strokeStyle = this.#paint(shape, color);
    if (shape.stroke) {
      context.lineWidth = Math.abs(shape.stroke);
      context.stroke();
    } else if (shape.kind !== "line") {
      context.fill();
    }
  }

  /**
   * @param {Shape} shape
   * @param {string} color
   */
  #paint(shape, color) {
    if (!shape.bottom || shape.at.length < 2) return this.#color(color);
    const { top, bottom } = around(extent(shape));
    const blend = this.#context.createLinearGradient(0, top, 0, bottom);
    blend.addColorStop(0, this.#color(color));
    blend.addColorStop(1, this.#color(shape.bottom));
    return blend;
  }

  /**
   * Text is set in pixels, since a browser limits the size of a font.
   * @param {Shape} shape
   * @param {string} color
   * @param {DOMMatrix} matrix
   */
  #text({ at: [x, y, size], text = "", align }, color, matrix) {
    const context = this.#context;
    const point = matrix.transformPoint({ x, y });
    this.#transform(new DOMMatrix());
    context.font = `700 ${Math.abs(size * Math.hypot(matrix.a, matrix.b)).toFixed(1)}px ${this.#font}`;
    context.textAlign = align ?? "center";
    context.fillStyle = this.#color(color);
    context.fillText(text, point.x, point.y);
    this.#transform(matrix);
  }

  /**
   * Shows the vertices of what is not pinned, and above them the entities' positions, in the page's colours.
   * @param {Figure[]} figures
   * @param {CSSStyleDeclaration} style
   */
  #points(figures, style) {
    const placed = figures.filter((f) => !f.pin).map((figure) => ({ figure, matrix: this.#camera.place(figure) }));
    const corners = placed.flatMap(({ figure, matrix }) =>
      (figure.shapes ?? []).flatMap(vertices).map((point) => matrix.transformPoint(point)),
    );
    const positions = placed.filter(({ figure }) => figure.of).map(({ matrix }) => ({ x: matrix.e, y: matrix.f }));
    this.#dots(corners, 2, style.backgroundColor);
    this.#dots(corners, 1.25, style.color);
    this.#dots(positions, 5, style.backgroundColor);
    this.#dots(positions, 3.5, style.caretColor);
  }

  /**
   * @param {Point[]} points
   * @param {number} radius
   * @param {string} color
   */
  #dots(points, radius, color) {
    const context = this.#context;
    context.fillStyle = color;
    for (const { x, y } of points) {
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.fill();
    }
  }

  /**
   * Outlines a figure in white on black, which shows on anything.
   * @param {Figure} figure
   */
  #mark(figure) {
    const context = this.#context;
    const { left, top, right, bottom } = this.#camera.bounds(figure);
    const margin = 4;
    context.beginPath();
    context.roundRect(left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin, margin);
    Object.assign(context, { strokeStyle: "#000000aa", lineWidth: 4 }).stroke();
    Object.assign(context, { strokeStyle: "#ffffff", lineWidth: 2 }).stroke();
  }
}
