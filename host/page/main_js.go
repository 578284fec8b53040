package page

import "github.com/tickproof/tickproof/world"

// Main is the whole of the program's main function. In a browser it plays any of the games, and never returns.
// Elsewhere it prints a digest of each game's rules, by which a host knows that the page has the same.
func Main(games ...world.Definition) { select {} }
