// What the API returns, as in the Go package indexer/model. Times are Unix seconds.

/**
 * @template T
 * @typedef {{items: T[], next: string | null}} Page
 */

/**
 * @typedef {{address: string, name: string, onChain: boolean, key: string, development: boolean, registered: number, matches: number}} Game
 * @typedef {Game & {description: Description, costs?: Record<string, number>, hasRules?: boolean}} FullGame
 */

/**
 * Anyone can register a description, and its lists may be null.
 * @typedef {object} Description
 * @property {number} seats
 * @property {number} minPlayers
 * @property {number} wins
 * @property {{name: string}[] | null} components
 * @property {Kind[] | null} kinds
 * @property {Field[] | null} fields
 * @property {Field[] | null} input
 * @property {{name: string, reads: string[] | null, writes: string[] | null}[] | null} systems
 */

/**
 * @typedef {number | bigint} Int64
 * @typedef {{name: string, count: number, pool?: boolean, first?: number, components: string[] | null}} Kind
 * @typedef {{path: string, type: string, role: string, min: Int64, max: Int64, posted?: boolean, component: string}} Field
 */

/**
 * @typedef {object} Match
 * @property {string} instance
 * @property {string} game
 * @property {string} gameName
 * @property {boolean} onChain
 * @property {string} status
 * @property {number | null} winner
 * @property {Seat[]} seats
 * @property {number} rounds
 * @property {number} limit
 * @property {number} opened
 * @property {number} [ended]
 * @property {number} [deadline]
 * @property {number} l2Gas
 * @property {Terms} [terms]
 */

/**
 * @typedef {{seat: number, key: string, account?: string, joined: boolean, wins: number, forfeited: boolean}} Seat
 * @typedef {{joinBy: number, play: number, prove: number, secret: number}} Deadlines
 * @typedef {{key: string, referee?: string, starts: string[], deadlines: Deadlines, nonce: string}} Terms
 * @typedef {{seed: number, transcript: string, signers: {seats: number[] | null, referee: boolean}}} Posting
 * @typedef {{time: number, winner: number | null, ticks: number, chunks: number, l2Gas: number, hasTranscript: boolean}} Settlement
 * @typedef {{round: number, started: number, posted?: number, posting?: Posting, play?: Play, settlement?: Settlement}} Round
 * @typedef {{hash: string, block: number, l2Gas: number, time: number, round: number, events: string[]}} Transaction
 * @typedef {{id: number, kind: string, seat?: number, components: Component[]}} Entity
 * @typedef {{entity: number, name: string, round: number, ticks?: number, fields: Value[]}} Component
 * @typedef {{name: string, type: string, value: Int64, was?: Int64}} Value
 */

/**
 * @typedef {{began: number, seed: number, turns: number, l2Gas: number, due?: number, waiting?: number[]}} Play
 * @typedef {{seat: number, missing: boolean, fields: Value[] | null, time: number, transaction?: string}} Input
 * @typedef {{time: number, transaction: {hash: string}, l2Gas: number, changes: Component[]}} Step
 * @typedef {{tick: number, inputs: Input[], step?: Step}} Turn
 */

/**
 * @typedef {object} Player
 * @property {string} key
 * @property {string} [account]
 * @property {number} [rank]
 * @property {number} matches
 * @property {number} won
 * @property {number} lost
 * @property {number} drawn
 * @property {number} abandoned
 * @property {number} roundsWon
 * @property {number} lastSeen
 */

/**
 * @typedef {{time: number, matches: number, rounds: number, settleSeconds: number, roundGas: number, turns: number, turnGas: number}} Bucket
 * @typedef {{games: number, matches: Record<string, number>, players: number, rounds: number, ticks: number, turns: number, l2Gas: number}} Totals
 * @typedef {Totals & {interval: number, series: Bucket[]}} Stats
 * @typedef {{type: string, kind?: string, game?: string, instance?: string}} Notice
 * @typedef {{unreadable: boolean, waiting: number, running: number, failed: number, oldestSeconds: number, ticksPerSecond: number}} Queue
 * @typedef {{ok: boolean, error?: string, ledger: string, events: number, unreadable: number, lagSeconds: number, queue?: Queue}} Health
 */

export {};
