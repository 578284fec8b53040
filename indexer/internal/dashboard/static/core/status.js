// Says whether what is shown is current: in the header's pulse, a banner, the footer and passing toasts.

/** @import { Connection } from "./live.js" */
/** @import { Health } from "./types.js" */
import { element } from "./dom.js";
import { count, duration } from "./format.js";

const lagWorthSaying = 15; // seconds
const toastMs = 4000;

/** @type {{connection: Connection, health?: Health, stale: string}} */
const state = { connection: "connecting", stale: "" };

/** @param {Connection} connection */
export function showConnection(connection) {
  state.connection = connection;
  draw();
}

/** @param {Health} health */
export function showHealth(health) {
  state.health = health;
  const ledger = health.ledger === "starknet" ? "Starknet" : "Embedded ledger";
  const unreadable = health.unreadable ? `, ${count(health.unreadable)} unreadable` : "";
  setText("ledger", `${ledger} · ${count(health.events, "event")} indexed${unreadable}`);
  draw();
}

/** @param {string} reason why the view could not be refreshed; "" once it could */
export function showStale(reason) {
  state.stale = reason;
  draw();
}

/** @returns {[label: string, warning: string]} */
function describe() {
  const { connection, health, stale } = state;
  if (connection === "lost") {
    return ["Offline", "The connection to the indexer is lost. Check that it is running; this page keeps trying."];
  }
  if (connection !== "open") return [connection === "paused" ? "Paused" : "Connecting", ""];
  if (stale) return ["Behind", `This page could not be refreshed, and keeps trying. ${stale}`];
  if (health && !health.ok) return ["Behind", `This may be out of date, as ${health.error}.`];
  if (health && health.lagSeconds >= lagWorthSaying) {
    return ["Behind", `The indexer is ${duration(health.lagSeconds)} behind the ledger, and is catching up.`];
  }
  return ["Live", ""];
}

function draw() {
  const [label, warning] = describe();
  element("pulse").dataset.state = label.toLowerCase();
  setText("pulse", label);
  setText("banner", warning);
}

/**
 * Leaves the same text alone, which a screen reader would otherwise read out again.
 * @param {string} id
 * @param {string} text
 */
function setText(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

let toastTimer = 0;

/** @param {string} message */
export function toast(message) {
  setText("toast", message);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => setText("toast", ""), toastMs);
}
