// Wires the page together: the link and the key go to the program, whose scenes and reports are shown.

/** @import { Child } from "../core/dom.js" */
/** @import { Program } from "./program.js" */
/** @import { Desk, Problem, Report } from "./types.js" */
import { element, h } from "../core/dom.js";
import { patchChildren } from "../core/patch.js";
import { setText } from "../viewer/element.js";
import { Stage } from "../viewer/stage.js";
import { keepTime } from "./clock.js";
import { Journal } from "./journal.js";
import { Pad } from "./pad.js";
import { problemPage } from "./problems.js";
import { startProgram } from "./program.js";
import { pulse, roomPage } from "./room.js";
import { Vault } from "./vault.js";

const fragment = location.hash.slice(1);
const [room, ticket = ""] = fragment.split(".");
const stage = new Stage(new AbortController().signal, { gestures: false });
const pad = new Pad(stage);

/** @type {Desk} */
const desk = { key: "", dashboard: "", isReady: false, ready, download };
/** @type {Program} */
let program;
/** @type {Vault} */
let vault;
/** @type {Report} */
let report;
let stopped = false;
let rest = () => {};

addEventListener("hashchange", () => location.reload());
start().catch((error) => stop({ kind: error.kind ?? "other", text: error.message }));

async function start() {
  const blame = (/** @type {string} */ kind) => (/** @type {Error} */ error) => {
    throw Object.assign(error, { kind });
  };
  let site;
  [program, vault, site] = await Promise.all([
    startProgram(onExit).catch(blame("load")),
    Vault.open().catch(blame("storage")),
    fetch("site.json").then((response) => response.json(), blame("load")),
  ]);
  if (!fragment) return stop({ kind: "none", text: "" });
  Object.assign(desk, { dashboard: site.dashboard, again: site.again ? again : undefined });

  /** @type {Record<string, Journal>} */
  const journals = {};
  const joined = program.join({
    link: location.href.replace("/index.html", "/"),
    key: await vault.keyFor(room, ticket, program.newKey).catch(blame("storage")),
    isReady: () => desk.isReady,
    pad: (take) => (take ? pad.take() : pad.peek()),
    keep: (folder, name, data) => vault.keep(folder, name, data),
    journal: (name) => (journals[name] ??= new Journal(name)),
    onScene: (json) => stage.show(JSON.parse(json)),
    onReport: (json) => hear(JSON.parse(json)),
  });
  if ("error" in joined) throw new Error(joined.error);
  desk.key = joined.key;
  rest = keepTime((draw) => {
    if (!stopped) joined.beat(draw);
    if (draw) stage.frame(0);
  });
}

function onExit() {
  stop({ kind: "other", text: "the game's program has stopped, and the browser's console says why" });
}

/** @param {Report} next */
function hear(next) {
  const first = next.game && !report?.game;
  report = next;
  const seatless = report.game ? first && report.seat < 0 : ["link", "taken"].includes(report.problem?.kind ?? "");
  if (seatless) vault.release(room, ticket);
  if (report.problem || report.phase === "ended") rest();
  if (report.problem && report.rounds.length === 0) return stop(report.problem);
  if (report.phase === "ended" && !report.game) return stop({ kind: "link", text: "" });
  showPulse(...pulse(report));
  if (!report.game) return;

  const wasActive = pad.active;
  pad.active = report.seat >= 0 && !report.problem && ["dealing", "playing", "signing"].includes(report.phase);
  showRoom();
  if (first) {
    document.title = `${report.game} · tickproof`;
    element("stage").append(stage.canvas);
    document.getElementById("ready")?.focus();
  }
  if (pad.active && !wasActive) pad.focus();
}

/** @param {Problem} problem */
async function stop(problem) {
  stopped = true;
  pad.active = false;
  showPulse("connecting", "Not connected");
  show(problemPage(problem, program && vault ? await vault.folders() : [], download));
}

function showRoom() {
  show(roomPage(report, desk));
}

/** @param {Child} content */
function show(content) {
  patchChildren(element("main"), h("main", null, content));
}

/**
 * @param {string} state
 * @param {string} text
 */
function showPulse(state, text) {
  element("pulse").dataset.state = state;
  setText(element("pulse"), text);
}

function ready() {
  desk.isReady = true;
  showRoom();
}

/** @param {string} folder */
async function download(folder) {
  const href = URL.createObjectURL(new Blob([program.zip(await vault.files(folder))], { type: "application/zip" }));
  h("a", { href, download: `${folder}.zip` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function again() {
  try {
    const response = await fetch("again", { method: "POST", body: fragment });
    const text = await response.text();
    // Only the fragment is taken, since this browser's keys belong to the address that it used.
    if (response.ok) location.hash = new URL(text).hash;
    else desk.againFailed = `The host gives no other match: ${text}`;
  } catch {
    desk.againFailed = "The host does not answer.";
  }
  showRoom();
}
