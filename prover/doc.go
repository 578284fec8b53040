// Package prover is a durable queue that proves rounds on any number of workers, and settles them.
// Its jobs run on River, in SQLite or PostgreSQL.
//
//   - To get a queue, use [Open].
//   - To prove its chunks, run [Queue.Prove], which needs keys but no ledger.
//   - To settle its rounds, run [Queue.Settle], which needs a ledger but no keys.
//   - To have a round proved while it is played, use [Queue.Follow]; to give it up, [Queue.Discard].
//   - To have a signed round settled, use [Queue.Submit]; then [Queue.Wait], [Queue.Status] and [Queue.Proof].
//   - To look after the queue, use [Queue.Jobs], [Queue.Retry], [Queue.Cancel] and [Queue.Stats].
package prover
