// Writes numbers, times and ids for people.

import { h } from "./dom.js";

const whole = new Intl.NumberFormat("en");
const brief = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const relative = new Intl.RelativeTimeFormat("en", { style: "short" });

/**
 * Writes "1,200", or with a noun "1,200 ticks".
 * @param {number | bigint} n
 * @param {string} [one]
 * @param {string} [many]
 */
export const count = (n, one, many = `${one}s`) => whole.format(n) + (one ? ` ${n === 1 ? one : many}` : "");

/**
 * Writes "1.2M".
 * @param {number} n
 */
export const compact = (n) => brief.format(n);

/**
 * @param {number} part
 * @param {number} total
 */
export const percent = (part, total) => (total ? `${Math.round((100 * part) / total)}%` : "–");

/** @type {[size: number, symbol: string, name: Intl.RelativeTimeFormatUnit][]} */
const units = [
  [86400, "d", "day"],
  [3600, "h", "hour"],
  [60, "min", "minute"],
  [1, "s", "second"],
];

/**
 * Writes "2 min 5 s", in at most two units.
 * @param {number} seconds
 */
export function duration(seconds) {
  if (seconds < 10) return `${Number(seconds.toFixed(1))} s`;
  const total = Math.round(seconds);
  const largest = units.findIndex(([size]) => total >= size);
  const [[size, symbol], smaller] = units.slice(largest);
  const rest = smaller ? Math.floor((total % size) / smaller[0]) : 0;
  return `${count(Math.floor(total / size))} ${symbol}${rest ? ` ${rest} ${smaller[1]}` : ""}`;
}

/**
 * Writes a time in the reader's zone. Terms may name one beyond any calendar.
 * @param {number} unix
 * @param {Intl.DateTimeFormatOptions} [style]
 */
export function date(unix, style = { dateStyle: "medium", timeStyle: "medium" }) {
  const time = new Date(unix * 1000);
  return Number.isNaN(time.getTime()) ? "never" : time.toLocaleString("en", { hourCycle: "h23", ...style });
}

/** @param {number} unix */
function fromNow(unix) {
  const ahead = unix - Date.now() / 1000;
  if (Math.abs(ahead) < 60) return ahead > 5 ? "within a minute" : "just now";
  if (Math.abs(ahead) > 30 * 86400) return date(unix, { dateStyle: "medium" });
  const [size, , name] = units.find(([size]) => Math.abs(ahead) >= size) ?? units[0];
  return relative.format(Math.trunc(ahead / size), name);
}

/**
 * Shows a time as "5 min. ago", which `retellTimes` keeps true.
 * @param {number} unix
 */
export const ago = (unix) => h("time", { "data-unix": unix, title: date(unix) }, fromNow(unix));

export function retellTimes() {
  for (const time of document.querySelectorAll("time")) time.textContent = fromNow(Number(time.dataset.unix));
}

/** @param {string} id */
export const shorten = (id) => (id.length > 14 ? `${id.slice(0, 8)}…${id.slice(-4)}` : id);

/**
 * Drops the package from a name such as "components.Position".
 * @param {string} name
 */
export const unqualified = (name) => name.replace(/^\w+\.(?=.)/, "");

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
