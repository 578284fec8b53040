// A report as Go's visit.Report writes it, and what else the views are given.

/**
 * @typedef {object} Report
 * @property {"connecting" | "waiting" | "agreeing" | "dealing" | "playing" | "signing" | "settling" | "ended"} phase
 * @property {boolean} connected
 * @property {Problem} [problem]
 * @property {string} game
 * @property {number} wins
 * @property {{keys: string, does: string}[]} [help]
 * @property {number} seat -1 for a spectator
 * @property {{present: boolean, awaited: boolean, dropped: boolean}[]} seats
 * @property {string} [instance]
 * @property {string} [folder]
 * @property {boolean} refereed
 * @property {boolean} accepted
 * @property {number} roundLimit 0 until the terms are offered
 * @property {number} round
 * @property {Round[]} rounds
 * @property {number} tick
 * @property {boolean} started
 * @property {number} roundTrip
 * @property {boolean} waitsHost
 * @property {"decided" | "forfeited" | "abandoned" | "closed"} [outcome]
 * @property {number | null} winner
 * @property {string} [reason]
 *
 * @typedef {object} Round
 * @property {boolean} over
 * @property {number | null} winner
 * @property {number} ticks
 * @property {boolean} signed
 * @property {number} proved
 * @property {number} chunks
 * @property {boolean} settled
 * @property {string} [problem]
 *
 * @typedef {{kind: string, text: string}} Problem
 *
 * @typedef {object} Desk what the page knows and can do besides the report
 * @property {string} key the player's public one
 * @property {string} dashboard its URL, or ""
 * @property {boolean} isReady
 * @property {() => void} ready
 * @property {(folder: string) => void} download
 * @property {() => void} [again] if the host offers another match
 * @property {string} [againFailed] why it did not give one
 */

export {};
