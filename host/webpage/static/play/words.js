// Words for the person at this page: who the players are, and what takes the match.

/** @import { Report } from "./types.js" */

const list = new Intl.ListFormat("en");

/** @param {number} seat */
export const playerName = (seat) => `Player ${seat}`;

/**
 * @param {Report} report
 * @param {number | null} winner
 */
export function verdict(report, winner) {
  if (winner === null) return "Drawn";
  return winner === report.seat ? "You won" : `${playerName(winner)} won`;
}

/**
 * Names whoever holds up the match, or returns "".
 * @param {Report} report
 */
export function awaited({ phase, seats, waitsHost }) {
  const inRound = phase === "playing";
  const names = seats.flatMap((seat, number) => ((inRound ? seat.awaited : !seat.present) ? [playerName(number)] : []));
  return list.format(waitsHost ? [...names, "the host"] : names);
}

/**
 * What takes the match, or "" while its round limit is unknown.
 * @param {Report} report
 */
export function goal({ wins, roundLimit }) {
  if (roundLimit === 0) return "";
  if (roundLimit === 1) return "One round decides the match. ";
  if (roundLimit <= wins) return `The most wins in ${roundLimit} rounds takes the match. `;
  return wins > 1 ? `The first to win ${wins} rounds takes the match. ` : "One won round takes the match. ";
}
