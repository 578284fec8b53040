// Package webpage builds and serves the page on which a person plays.
//
//   - To compile some games to WebAssembly, call [Build]. It needs the go command and their source.
//   - For a server that has neither, call [Module.Save] where they are, and [Load] on the server.
//   - To serve the page, give [Module.Handler] to the host as its Page.
//
// docs/play.md describes the page.
package webpage

import _ "github.com/tickproof/tickproof/host/page" // so that a game's go.sum covers what Build compiles
