// Listens to the server's notices, and asks after its health, while the tab is visible.

/** @import { Health, Notice } from "./types.js" */
import { url } from "./api.js";

/** @typedef {"connecting" | "open" | "lost" | "paused"} Connection */

const healthMs = 3000;
const firstRetryMs = 500;
const lastRetryMs = 8000;

/**
 * Notices are not resumed: a listener reads everything again whenever the connection opens.
 * @param {object} listener
 * @param {(connection: Connection) => void} listener.onConnection
 * @param {(notice: Notice) => void} listener.onNotice
 * @param {(health: Health) => void} listener.onHealth
 */
export function listen({ onConnection, onNotice, onHealth }) {
  /** @type {EventSource | undefined} */
  let source;
  let retry = 0;
  let retryMs = firstRetryMs;
  let isAsking = false;

  function connect() {
    source = new EventSource(url("/events"));
    source.onopen = () => {
      retryMs = firstRetryMs;
      onConnection("open");
      askHealth();
    };
    // The browser would give up for good on an error status, such as a proxy's during a restart.
    source.onerror = () => {
      source?.close();
      onConnection("lost");
      retry = setTimeout(connect, retryMs);
      retryMs = Math.min(2 * retryMs, lastRetryMs);
    };
    for (const type of ["change", "removal", "reorg", "reset"]) {
      source.addEventListener(type, ({ data }) => onNotice(type === "change" ? JSON.parse(data) : { type }));
    }
  }

  async function askHealth() {
    if (isAsking || source?.readyState !== EventSource.OPEN) return;
    isAsking = true;
    try {
      const response = await fetch("healthz", { signal: AbortSignal.timeout(10 * healthMs) });
      onHealth(await response.json());
    } catch {
      // The connection's own error says that the server is gone.
    }
    isAsking = false;
  }

  // A browser allows six connections to a server, so hidden tabs must not hold one each.
  function followVisibility() {
    source?.close();
    clearTimeout(retry);
    onConnection(document.hidden ? "paused" : "connecting");
    if (!document.hidden) connect();
  }

  document.addEventListener("visibilitychange", followVisibility);
  followVisibility();
  setInterval(askHealth, healthMs);
}
