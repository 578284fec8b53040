// Package page is the program that the play page runs as WebAssembly.
//
//   - To build it for some games and serve it, use package webpage, which writes the one line that calls [Main].
//
// docs/play.md describes the page.
package page
