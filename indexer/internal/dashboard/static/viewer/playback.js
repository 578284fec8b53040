// Which tick of a replay is due. It is driven by its caller's clock.

import { clamp } from "./camera.js";

const speeds = [0.1, 0.25, 0.5, 1, 2, 4, 8];

export class Playback {
  playing = false;
  speed = 1;
  /** In ticks, with a fraction while playing. */
  #position = 0;

  /**
   * @param {number} last the last tick
   * @param {number} rate ticks in a second
   */
  constructor(last, rate) {
    this.last = last;
    this.rate = rate;
  }

  get tick() {
    return Math.floor(this.#position);
  }

  /** Plays or pauses. From the end, it plays again from the start. */
  toggle() {
    this.playing = !this.playing;
    if (this.playing && this.tick === this.last) this.#position = 0;
  }

  /**
   * Pauses at a tick.
   * @param {number} tick
   */
  seek(tick) {
    this.playing = false;
    this.#position = clamp(Math.floor(tick) || 0, 0, this.last);
  }

  /**
   * Moves the end of a round that is still being played. Whoever is at the end stays there.
   * @param {number} last
   */
  resize(last) {
    const follows = this.tick >= Math.min(this.last, last);
    this.last = last;
    if (follows) this.seek(last);
  }

  /** @param {number} steps up the list of speeds */
  shift(steps) {
    this.speed = speeds[clamp(speeds.indexOf(this.speed) + steps, 0, speeds.length - 1)];
  }

  /** @param {number} seconds */
  advance(seconds) {
    if (!this.playing) return;
    this.#position = Math.min(this.#position + seconds * this.rate * this.speed, this.last);
    this.playing = this.#position < this.last;
  }
}
