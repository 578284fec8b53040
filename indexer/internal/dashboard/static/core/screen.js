// Shows one view at a time, and keeps it fresh.

/** @import { Child } from "./dom.js" */
/** @import { Route } from "./route.js" */
/** @import { Notice } from "./types.js" */
import { failure, loading } from "../parts/states.js";
import { ApiError } from "./api.js";
import { element, h } from "./dom.js";
import { patchChildren } from "./patch.js";
import { currentRoute } from "./route.js";
import { showStale } from "./status.js";

/**
 * @typedef {object} View
 * @property {string} title
 * @property {Child} content
 * @property {(notice: Notice) => boolean} [concerns] whether a change may alter it; by default every one may
 */

/**
 * @typedef {object} Visit
 * @property {Route} route
 * @property {() => Promise<View>} load
 * @property {View} [view] once it has loaded
 * @property {boolean} busy while it loads, and for a rest afterwards
 * @property {boolean} due whether something changed meanwhile
 */

const restMs = 500; // between refreshes, however fast notices come
const retryMs = 2000;

const main = element("main");

/** @type {Visit | undefined} */
let visit;

/**
 * Shows the view that the address names.
 * @param {(route: Route) => {section: string, load: () => Promise<View>}} viewOf
 */
export async function navigate(viewOf) {
  const route = currentRoute();
  const from = visit?.route;
  const { section, load } = viewOf(route);
  const arriving = (visit = { route, load, busy: false, due: false });

  for (const tab of element("sections").children) {
    tab.ariaCurrent = tab.getAttribute("href") === `#${section}` ? "page" : null;
  }
  const isNewPage = from?.path !== route.path;
  if (isNewPage) main.replaceChildren(loading());
  main.ariaBusy = "true";
  await update(arriving);
  if (arriving !== visit) return;
  main.ariaBusy = null;

  // A change of filter leaves the focus on the filter, and the first page leaves it with the browser.
  if (from && (isNewPage || from.query.cursor !== route.query.cursor || document.activeElement === document.body)) {
    scrollTo(0, 0);
    const target = main.querySelector("[data-focus]") ?? main.querySelector("h1");
    if (target instanceof HTMLElement) target.focus({ preventScroll: true });
  }
}

/** Loads the view again. Calls that come close together make one load. */
export function refresh() {
  if (visit?.busy) visit.due = true;
  else if (visit) update(visit);
}

/**
 * Refreshes the view if a notice may alter it.
 * @param {Notice} notice
 */
export function notify(notice) {
  if (notice.type !== "change" || (visit?.view?.concerns?.(notice) ?? true)) refresh();
}

/** @param {Visit} own */
async function update(own) {
  own.busy = true;
  own.due = false;
  const result = await own.load().catch((/** @type {Error} */ error) => error);
  if (own !== visit) return;

  const isPassing =
    result instanceof ApiError && (result.status === 0 || result.status === 429 || result.status >= 500);
  const isStale = isPassing && own.view !== undefined;
  showStale(isStale ? result.message : "");
  if (!isStale) {
    own.view = result instanceof Error ? undefined : result;
    draw(result instanceof Error ? failure(result) : result);
  }

  if (isPassing) own.due = true;
  setTimeout(
    () => {
      own.busy = false;
      if (own === visit && own.due && !document.hidden) update(own);
    },
    isPassing ? retryMs : restMs,
  );
}

/** @param {View} view */
function draw(view) {
  const hadFocus = main.contains(document.activeElement);
  document.title = `${view.title.slice(0, 80)} · tickproof`;
  patchChildren(main, h("main", null, view.content));
  if (hadFocus && !main.contains(document.activeElement)) main.focus({ preventScroll: true });
}
