// Gathers keys and clicks into what Go's world.Pad reads.

/** @import { Point } from "../viewer/scene.js" */
/** @import { Stage } from "../viewer/stage.js" */
import { clamp } from "../viewer/camera.js";

/** The pointer's buttons, by MouseEvent.button, with their bits in MouseEvent.buttons. */
const buttons = [
  { name: "MouseLeft", bit: 1 },
  { name: "MouseMiddle", bit: 4 },
  { name: "MouseRight", bit: 2 },
];

/** How many presses or clicks wait for a tick. */
const backlog = 64;

/** These stay the browser's, so that the page can be left, reloaded or made full screen. */
const browserKey = /^(Tab|Escape|F\d+)$/;

export class Pad {
  /** While it is off, keys are the page's. */
  active = false;

  #stage;
  /** @type {Set<string>} */
  #held = new Set();
  /** @type {string[]} */
  #pressed = [];
  /** @type {(Point & {button: string, of?: string})[]} */
  #clicks = [];
  /** @type {Point | undefined} on the screen, as the scene may move under it */
  #pointer;

  /** @param {Stage} stage */
  constructor(stage) {
    this.#stage = stage;
    addEventListener("keydown", (event) => this.#keyDown(event));
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    // The release of a key goes to whatever has the focus by then.
    addEventListener("blur", () => this.#held.clear());
    document.addEventListener("visibilitychange", () => this.#held.clear());
    // A button that was clicked must not take the next Space.
    addEventListener("click", (event) => this.active && event.detail > 0 && this.focus());

    const { canvas } = stage;
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#point(event);
    };
    canvas.onpointermove = canvas.onpointerup = canvas.onpointercancel = (event) => this.#point(event);
    canvas.onpointerleave = () => (this.#pointer = undefined);
    // These would open a menu, or start to scroll.
    canvas.oncontextmenu = (event) => !this.active || event.preventDefault();
    canvas.onmousedown = (event) => event.button !== 1 || event.preventDefault();
  }

  focus() {
    this.#stage.canvas.focus({ preventScroll: true });
  }

  /** Returns the pad as JSON. */
  peek() {
    const pointer = this.#pointer && this.#inScene(this.#pointer);
    return JSON.stringify({ held: [...this.#held], pressed: this.#pressed, pointer, clicks: this.#clicks });
  }

  /** Returns the pad as JSON, and starts to gather for the next tick. */
  take() {
    const gathered = this.peek();
    [this.#pressed, this.#clicks] = [[], []];
    return gathered;
  }

  /** @param {KeyboardEvent} event */
  #keyDown(event) {
    // On a Mac, a key that goes up while Meta is down is never reported.
    if (event.metaKey) this.#held.clear();
    if (event.ctrlKey || event.altKey || event.metaKey || browserKey.test(event.code)) return;
    const onButton = event.target instanceof Element && event.target.closest("a, button");
    if (onButton && (event.key === "Enter" || event.key === " ")) return;
    this.#held.add(event.code);
    if (!this.active) return;
    event.preventDefault();
    if (!event.repeat && this.#pressed.length < backlog) this.#pressed.push(event.code);
  }

  /**
   * A second button goes down or up in a move, and not in an event of its own.
   * @param {PointerEvent} event
   */
  #point(event) {
    const { left, top } = this.#stage.canvas.getBoundingClientRect();
    const at = (this.#pointer = { x: event.clientX - left, y: event.clientY - top });
    for (const [number, { name, bit }] of buttons.entries()) {
      if (!(event.buttons & bit)) {
        this.#held.delete(name);
      } else if (event.button === number && this.active) {
        this.#held.add(name);
        const click = { ...this.#inScene(at), button: name, of: this.#stage.figureAt(at)?.of };
        if (this.#clicks.length < backlog) this.#clicks.push(click);
      }
    }
  }

  /** @param {Point} onScreen */
  #inScene(onScreen) {
    const { x, y } = this.#stage.camera.place({}).inverse().transformPoint(onScreen);
    const whole = (/** @type {number} */ value) => clamp(Math.floor(value) || 0, -(2 ** 31), 2 ** 31 - 1);
    return { x: whole(x), y: whole(y) };
  }
}
