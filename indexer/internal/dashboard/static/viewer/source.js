// A stored round, as the indexer's replay routes serve it.

/** @import { Field } from "./inspector.js" */
/** @import { Figure, Scene, Shape } from "./scene.js" */

/**
 * @typedef {{ game: string, ticks: number, rate: number, version: string }} Summary
 *
 * @typedef {object} Packed scenes whose parts are listed once, and named by pairs of an index and a count
 * @property {{ stage?: number, figures?: number[] }[]} frames
 * @property {Scene[]} stages
 * @property {(Omit<Figure, "shapes"> & { shapes?: number[] })[] | null} figures
 * @property {Shape[] | null} shapes
 */

/** In ticks: how many one request asks for, and how far from the wanted one scenes are fetched and kept. */
const span = { request: 120, ahead: 360, behind: 10, kept: 2400 };

/**
 * Fetches JSON, or throws an error whose message is for the user.
 * @param {string} url
 * @param {AbortSignal} signal
 * @param {(key: string, value: unknown, context?: { source?: string }) => unknown} [revive]
 */
async function get(url, signal, revive) {
  let response, body;
  try {
    response = await fetch(url, { signal });
    body = JSON.parse(await response.text(), revive);
  } catch {
    throw new Error("the server cannot be reached; check that it is running");
  }
  if (!response.ok) throw new Error(body.detail ?? `the server answered ${response.status}`);
  return body;
}

/** @type {<T>(table: T[] | null, runs?: number[]) => T[]} */
const expand = (table, runs = []) => runs.flatMap((at, i) => (i % 2 ? [] : (table ?? []).slice(at, at + runs[i + 1])));

/**
 * @param {Packed} packed
 * @returns {Scene[]}
 */
function unpack({ frames, stages, figures, shapes }) {
  const whole = (figures ?? []).map((figure) => ({ ...figure, shapes: expand(shapes, figure.shapes) }));
  return frames.map((frame) => ({ ...stages[frame.stage ?? 0], figures: expand(whole, frame.figures) }));
}

export class Source {
  #url;
  #signal;
  /** @type {Map<number, Scene | Error>} */
  #scenes = new Map();
  #wanted = 0;
  #fetching = false;

  /**
   * @param {string} url of a round's replay
   * @param {AbortSignal} signal ends the source
   */
  static async open(url, signal) {
    return new Source(url, await get(url, signal), signal);
  }

  /**
   * @param {string} url
   * @param {Summary} summary
   * @param {AbortSignal} signal
   */
  constructor(url, summary, signal) {
    this.#url = url;
    this.summary = summary;
    this.#signal = signal;
  }

  /**
   * Returns a tick's scene, or why there is none, or nothing while it is on its way. It also fetches those around.
   * @param {number} tick
   */
  scene(tick) {
    this.#wanted = tick;
    if (!this.#fetching) void this.#fetchNext();
    return this.#scenes.get(tick);
  }

  /**
   * @param {number} tick
   * @param {string} of
   * @returns {Promise<Field[]>}
   */
  async values(tick, of) {
    // A value may have 64 bits, which a number would round.
    const url = this.#route("values", { tick: String(tick), of });
    const body = await get(url, this.#signal, (key, value, json) =>
      key === "value" ? (json?.source ?? String(value)) : value,
    );
    return body.fields;
  }

  /**
   * @param {string} name
   * @param {Record<string, string>} query
   */
  #route(name, query) {
    return `${this.#url}/${name}?${new URLSearchParams({ ...query, version: this.summary.version })}`;
  }

  /**
   * The first tick of a range that has not been fetched, unless an error comes before it.
   * @param {number} from
   * @param {number} to
   */
  #firstGap(from, to) {
    for (let tick = Math.max(from, 0); tick <= Math.min(to, this.summary.ticks); tick++) {
      if (!this.#scenes.has(tick)) return tick;
      if (this.#scenes.get(tick) instanceof Error) break;
    }
  }

  async #fetchNext() {
    const wanted = this.#wanted;
    let from = this.#firstGap(wanted, wanted + span.ahead);
    if (from === undefined && this.#firstGap(wanted - span.behind, wanted) !== undefined) {
      from = this.#firstGap(wanted - span.request, wanted);
    }
    if (from === undefined) return;
    this.#fetching = true;
    try {
      const url = this.#route("scenes", { from: String(from), count: String(span.request) });
      unpack(await get(url, this.#signal)).forEach((scene, i) => this.#scenes.set(from + i, scene));
    } catch (error) {
      this.#scenes.set(from, /** @type {Error} */ (error));
    }
    for (const tick of this.#scenes.keys()) if (Math.abs(tick - wanted) > span.kept) this.#scenes.delete(tick);
    this.#fetching = false;
  }
}
