// Package indexer keeps a ledger's events in SQL, and serves them as an API and a dashboard.
//
//   - To make or open an index, call [Open].
//   - To keep it up to date, call [Indexer.Run]; to bring it up to date once, [Indexer.Sync].
//   - To read it from Go, call the methods of [model.Reader] on the [Indexer].
//   - To see how far it has come, call [Indexer.Health] or [Indexer.Cursor].
//   - To serve it, call [Indexer.Serve]; or mount the Indexer, which is an [net/http.Handler], in a server of your own.
//   - To give another page the dashboard's viewer and theme, serve [Assets] beside it.
//
// docs/indexer.md has the routes and their limits, and docs/schema.md the tables.
package indexer
