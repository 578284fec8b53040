// The page around the replay viewer.

/** @import { Route } from "../core/route.js" */
/** @import { View } from "../core/screen.js" */
/** @import { Match, Round, Turn } from "../core/types.js" */
import { all, get, url } from "../core/api.js";
import { h } from "../core/dom.js";
import { shorten } from "../core/format.js";
import { currentRoute, link } from "../core/route.js";
import { name } from "../parts/ids.js";
import { card, heading } from "../parts/layout.js";
import { empty } from "../parts/states.js";
import { upload } from "../parts/transcript.js";
import { mountReplay } from "../viewer/replay.js";
import { playBadge } from "./plays.js";
import { turnTable } from "./turns.js";

const linkEveryMs = 500; // browsers limit how often a page may rewrite its address

/** Tells the viewer that a round on chain may have grown, or been cut back by a reorg. */
const changes = new EventTarget();

/** Holds the viewer for as long as it is on the page, and keeps its tick in the address. */
class ReplayHolder extends HTMLElement {
  unmount = () => {};
  timer = 0;

  connectedCallback() {
    const { path = "", title = "", tick, back = "", onChain, live } = this.dataset;
    let latest = 0;
    const writeLink = () => {
      this.timer = 0;
      if (currentRoute().path.toLowerCase() === path)
        history.replaceState(null, "", link(path, { tick: latest || null }));
    };
    this.unmount = mountReplay(this, {
      url: url(path),
      title,
      tick: Math.max(0, Math.trunc(Number(tick)) || 0),
      changes: onChain === undefined ? undefined : changes,
      live: live !== undefined,
      onTick: (/** @type {number} */ shown) => {
        latest = shown;
        this.timer ||= setTimeout(writeLink, linkEveryMs);
      },
      onLeave: () => location.assign(back),
    });
  }

  disconnectedCallback() {
    clearTimeout(this.timer);
    this.unmount();
  }
}
customElements.define("replay-holder", ReplayHolder);

/**
 * @param {Route} route
 * @param {string} instance
 * @param {string} number
 * @returns {Promise<View>}
 */
export async function replayView(route, instance, number) {
  /** @type {[Match, Round[]]} */
  const [match, rounds] = await Promise.all([get(`/matches/${instance}`), all(`/matches/${instance}/rounds`)]);
  const round = Number(number);
  const back = link(`/matches/${match.instance}`);
  const pathOf = (/** @type {number} */ n) => `/matches/${match.instance}/rounds/${n}`;
  const others = rounds
    .filter(({ settlement, play }) => settlement ?? play)
    .map(({ round: n }) =>
      h("a", { href: link(`${pathOf(n)}/replay`), "aria-current": n === round && "true" }, `Round ${n}`),
    );

  const shown = rounds.find((other) => other.round === round);
  const { settlement, play } = shown ?? {};
  const toMatch = h("a.button", { href: back }, "Back to the match");
  const absent = match.onChain
    ? empty("This round has not begun", "It appears here when it does.", toMatch)
    : settlement
      ? empty(
          "This round's transcript is not here",
          "The ledger keeps only its hash. Upload the file from a player or the host; it is stored if its hash is the settled one.",
          upload(pathOf(round)),
        )
      : empty("This round is not settled", "Only a proved round can be replayed.", toMatch);
  const viewer = h("replay-holder", {
    id: "replay",
    "data-own": true,
    "data-key": `${play?.began ?? settlement?.time} ${route.query.tick}`,
    "data-path": `${pathOf(round)}/replay`,
    "data-title": `${match.gameName}, round ${round}`,
    "data-tick": route.query.tick,
    "data-back": back,
    "data-on-chain": match.onChain,
    "data-live": Boolean(play?.due),
  });
  /** @type {Turn[] | undefined} */
  const latest = play?.due ? (await get(`${pathOf(round)}/turns`, { limit: 3 })).items : undefined;
  changes.dispatchEvent(new Event("change"));
  const title = latest ? `Round ${round}, live` : `Replay of round ${round}`;

  return {
    title: `${title} · ${shorten(match.instance)}`,
    concerns: (notice) => notice.instance === match.instance,
    content: [
      heading(title, {
        beside: play && shown && playBadge(match, shown),
        trail: [
          ["Matches", link("/matches")],
          [name(match.gameName), link("/matches", { game: match.game })],
          [shorten(match.instance), back],
        ],
        actions: others.length > 1 && h("nav.segments", { "aria-label": "Rounds" }, others),
      }),
      play || settlement?.hasTranscript ? viewer : h("div.card", null, absent),
      latest &&
        card(
          "Latest turns",
          h("a", { href: link(`/matches/${match.instance}`, { tab: "turns" }) }, "All turns"),
          turnTable(match, latest),
        ),
    ],
  };
}
