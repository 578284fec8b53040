// The proving queue. Its figures come with the server's health, and change with no notice.

/** @import { Queue } from "../core/types.js" */
import { h } from "../core/dom.js";
import { count, duration } from "../core/format.js";
import { patchChildren } from "../core/patch.js";
import { tiles, warning } from "./layout.js";

/** @type {Queue | undefined} */
let latest;

/** Is empty while the server has no queue. */
export const queueSection = () => h("section.queue", { id: "queue" }, latest && content(latest));

/** @param {Queue | undefined} queue */
export function showQueue(queue) {
  latest = queue;
  const section = document.getElementById("queue");
  if (section) patchChildren(section, queueSection());
}

/** @param {Queue} queue */
function content({ unreadable, waiting, running, failed, oldestSeconds, ticksPerSecond }) {
  const title = h("h2", null, "Proving queue");
  if (unreadable) return [title, warning("The queue's database does not answer. The server's log has the cause.")];
  const depth = waiting + running;
  const rate = ticksPerSecond < 10 ? String(Number(ticksPerSecond.toFixed(1))) : count(Math.round(ticksPerSecond));
  return [
    title,
    tiles([
      ["Jobs in the queue", count(depth), `${count(running)} running`],
      ["Oldest job", depth ? duration(oldestSeconds) : "None", depth ? "since it was queued" : "the queue is empty"],
      ["Ticks proved a second", rate, "over the last minute"],
      ["Failed jobs", count(failed), failed ? ["see ", h("code", null, "tickproof jobs")] : "none needs a retry"],
    ]),
  ];
}
