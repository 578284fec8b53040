// Package systems is a game's own, with a name that the library's has too.
package systems

import "github.com/tickproof/tickproof/components"

func Move(p *components.Position) { p.Z = 0 }
