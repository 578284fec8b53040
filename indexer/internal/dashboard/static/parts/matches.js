// How a match is told in a list.

/** @import { Match, Seat, Settlement } from "../core/types.js" */
import { h } from "../core/dom.js";
import { ago, capital, compact, shorten } from "../core/format.js";
import { link } from "../core/route.js";
import { avatar, icon } from "./icons.js";
import { gameLink, idLink } from "./ids.js";
import { badge } from "./layout.js";
import { table } from "./table.js";

export const statuses = ["joining", "playing", "decided", "forfeited", "abandoned"];

const seatsInARow = 4;

/** @param {Match} match */
export const isOver = (match) => match.status !== "joining" && match.status !== "playing";

/** @param {Match} match */
export function statusBadge({ status, winner }) {
  if (status === "decided") return winner === null ? badge("Drawn") : badge("Decided", "good");
  if (status === "playing") return badge("Playing", "accent");
  return badge(capital(status), status === "joining" ? undefined : "warning");
}

/** @param {{onChain: boolean}} game or a match of it */
export const modeBadge = ({ onChain }) => badge(onChain ? "On chain" : "By proof");

/** @param {Settlement} settlement */
export const resultOf = ({ winner }) => (winner === null ? "A draw" : `Seat ${winner} won`);

/**
 * Writes "Seats 0 and 1".
 * @param {number[]} seats
 * @param {string[]} others
 */
export const seatList = (seats, ...others) =>
  `${seats.length === 1 ? "Seat" : "Seats"} ${new Intl.ListFormat("en-GB").format([...seats.map(String), ...others])}`;

/**
 * @param {Match} match
 * @param {string} key
 */
function resultBadge(match, key) {
  const seat = match.seats.find((seat) => seat.key === key);
  if (seat?.forfeited) return badge("Forfeited", "danger");
  if (match.winner === null) return statusBadge(match);
  return match.winner === seat?.seat ? badge("Won", "good") : badge("Lost", "danger");
}

/** @param {Match} match */
function lineup({ seats, winner }) {
  const mark = (/** @type {Seat} */ seat) => [
    avatar(seat.key),
    h("span", { class: seats.length > 2 ? "unseen" : "mono key" }, shorten(seat.key)),
    h("b", null, seat.wins),
    seat.seat === winner && [icon("cup"), h("span.unseen", null, "winner")],
  ];
  // Of a crowd, the leaders are shown.
  const lead = (/** @type {Seat} */ seat) => (seat.seat === winner ? Number.MAX_VALUE : seat.wins);
  const ordered = seats.length > 2 ? seats.toSorted((a, b) => lead(b) - lead(a)) : seats;
  const shown = ordered.slice(0, seatsInARow).map((seat) => {
    const attributes = { href: link(`/players/${seat.key}`), title: seat.key, "data-won": seat.seat === winner };
    return seat.joined ? h("a.player", attributes, mark(seat)) : h("span.vacant", null, "not joined");
  });
  return h(
    "div.lineup",
    { "data-pair": seats.length <= 2 },
    shown,
    seats.length > seatsInARow && h("span.muted", null, `+${seats.length - seatsInARow}`),
  );
}

/**
 * @param {Match[]} matches
 * @param {string} [player] the key from whose side results are told
 */
export function matchTable(matches, player) {
  return table("Matches", matches, (match) => match.instance, [
    {
      title: "Match",
      cell: (match) => [
        idLink(match.instance, link(`/matches/${match.instance}`)),
        h("div.narrow", null, gameLink(match.game, match.gameName), " · ", ago(match.opened)),
      ],
    },
    { title: "Game", style: "wide", cell: (match) => gameLink(match.game, match.gameName) },
    matches.some((match) => match.onChain) && { title: "Mode", style: "wide", cell: modeBadge },
    {
      title: player ? "Result" : "Status",
      cell: (match) => (player ? resultBadge(match, player) : statusBadge(match)),
    },
    { title: "Players", cell: lineup },
    { title: "Rounds", style: "number wide", cell: (match) => match.rounds },
    matches.some((match) => match.l2Gas) && {
      title: "L2 gas",
      style: "number wide",
      cell: (match) => compact(match.l2Gas),
    },
    { title: "Opened", style: "number wide muted", cell: (match) => ago(match.opened) },
  ]);
}
