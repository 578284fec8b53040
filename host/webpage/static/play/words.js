// Names the players as the person at this page knows them.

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
