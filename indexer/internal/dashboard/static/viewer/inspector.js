// The panel that lists what a scene's figures stand for, and shows the values of the selected one.

/** @import { Stage } from "./stage.js" */
import { element, setText } from "./element.js";
import { nameOf } from "./scene.js";

/** @typedef {{ path: string, component: string, type: string, value: string }} Field */

/** The least time between two reads, in milliseconds. */
const pause = 100;

const byPath = new Intl.Collator("en", { numeric: true });

export class Inspector {
  #stage;
  #read;
  #heading = element("h3");
  #note = element("p", { className: "viewer-note" });
  #table = element("table", { ariaLabel: "Values" });
  #list = element("div", { className: "viewer-entities", role: "group", ariaLabel: "In this scene" });
  /** @type {Map<string, HTMLButtonElement>} */
  #buttons = new Map();
  /** @type {Map<string, HTMLElement>} each value's cell, by path */
  #cells = new Map();
  #tick = 0;
  #reading = false;
  #stale = false;

  element = element(
    "section",
    { className: "viewer-inspector", ariaLabel: "Inspector" },
    element("header", {}, this.#heading, this.#note),
    element("div", { className: "viewer-values", tabIndex: 0 }, this.#table),
    this.#list,
  );

  /**
   * @param {Stage} stage
   * @param {(tick: number, of: string) => Promise<Field[]>} read
   */
  constructor(stage, read) {
    this.#stage = stage;
    this.#read = read;
    stage.addEventListener("select", () => this.follow(this.#tick));
  }

  /**
   * Selects the next figure, or an earlier one.
   * @param {1 | -1} step
   */
  cycle(step) {
    const names = [...this.#buttons.keys()];
    const at = names.indexOf(this.#stage.selected ?? "");
    this.#stage.select(names.at(at < 0 ? Math.min(step, 0) : (at + step) % names.length));
  }

  /**
   * Catches up with the stage.
   * @param {number} tick of the stage's scene
   */
  follow(tick) {
    this.#tick = tick;
    this.#stale = true;
    this.#listFigures();
    if (!this.#reading) void this.#catchUp();
  }

  /** Keeps the buttons that are still wanted where they are, so that none loses the focus. */
  #listFigures() {
    const figures = this.#stage.scene?.figures?.filter((figure) => figure.of) ?? [];
    const paths = new Map(figures.map((figure) => [String(nameOf(figure)), String(figure.of)]));
    for (const [name, button] of this.#buttons) {
      if (!paths.has(name) && this.#buttons.delete(name)) button.remove();
    }
    const added = [...paths].filter(([name]) => !this.#buttons.has(name));
    for (const [name] of added.sort(([, a], [, b]) => byPath.compare(a, b))) {
      const onclick = () => this.#stage.select(name === this.#stage.selected ? undefined : name);
      this.#buttons.set(name, this.#list.appendChild(element("button", { type: "button", onclick }, name)));
    }
    for (const [name, button] of this.#buttons) button.ariaPressed = String(name === this.#stage.selected);
  }

  async #catchUp() {
    this.#reading = true;
    while (this.#stale) {
      this.#stale = false;
      const [name, tick] = [this.#stage.selected, this.#tick];
      const of = name && this.#stage.scene?.figures?.find((figure) => nameOf(figure) === name)?.of;
      if (!of) {
        const note = name ? `Not in the scene at tick ${tick}.` : "Click something in the game, or choose it below.";
        this.#show(name ?? "Inspector", note);
        continue;
      }
      try {
        const fields = await this.#read(tick, of);
        if (name !== this.#stage.selected) continue;
        this.#show(name, `${of} at tick ${tick}`, of, fields);
      } catch (error) {
        this.#show(name, /** @type {Error} */ (error).message);
      }
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
    this.#reading = false;
  }

  /**
   * @param {string} heading
   * @param {string} note
   * @param {string} of
   * @param {Field[]} fields
   */
  #show(heading, note, of = "", fields = []) {
    setText(this.#heading, heading);
    setText(this.#note, note);
    if (fields.length !== this.#cells.size || fields.some(({ path }) => !this.#cells.has(path)))
      this.#layOut(of, fields);
    for (const { path, type, value } of fields) {
      const cell = /** @type {HTMLElement} */ (this.#cells.get(path));
      const text = type === "bool" ? String(value !== "0") : value;
      cell.classList.toggle("viewer-changed", cell.textContent !== "" && cell.textContent !== text);
      setText(cell, text);
    }
  }

  /**
   * Makes a row for each field, under the name of its component.
   * @param {string} of
   * @param {Field[]} fields
   */
  #layOut(of, fields) {
    this.#cells.clear();
    this.#table.replaceChildren();
    let group, component;
    for (const field of fields) {
      if (!group || field.component !== component) {
        component = field.component;
        group = this.#table.createTBody();
        group.append(element("tr", {}, element("th", { colSpan: 3, scope: "rowgroup" }, component)));
      }
      // The heading has said the component, which most paths begin with.
      const within = field.path.slice(of.length).replace(/^\./, "") || field.path;
      const own = component.slice(component.lastIndexOf(".") + 1) + ".";
      const name = within.startsWith(own) ? within.slice(own.length) : within;
      const cell = element("td");
      const cells = [
        element("th", { scope: "row" }, name),
        element("td", { className: "viewer-type" }, field.type),
        cell,
      ];
      group.append(element("tr", { title: field.path }, ...cells));
      this.#cells.set(field.path, cell);
    }
  }
}
