// Wires the page together: the address picks a view, and the server's notices refresh it.

import { element } from "./core/dom.js";
import { retellTimes } from "./core/format.js";
import { listen } from "./core/live.js";
import { link } from "./core/route.js";
import { navigate, notify, refresh } from "./core/screen.js";
import { showConnection, showHealth, toast } from "./core/status.js";
import { showQueue } from "./parts/queue.js";
import { viewOf } from "./views/routes.js";

const show = () => navigate(viewOf);
addEventListener("hashchange", show);
show();

listen({
  onConnection(connection) {
    showConnection(connection);
    if (connection === "open") refresh();
  },
  onNotice(notice) {
    if (notice.type === "reorg") toast("The chain was reorganised, and what it dropped is undone here.");
    notify(notice);
  },
  onHealth(health) {
    showHealth(health);
    showQueue(health.queue);
  },
});

setInterval(retellTimes, 20_000);

element("skip").onclick = () => element("main").focus();

const find = /** @type {HTMLFormElement} */ (element("find"));
find.onsubmit = (/** @type {Event} */ event) => {
  event.preventDefault();
  location.hash = link("/find", { q: String(new FormData(find).get("q")).trim() });
  find.reset();
};
