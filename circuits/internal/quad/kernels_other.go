//go:build !amd64 || purego

package quad

// Available tells whether this processor can run the package. If not, its functions must not be called.
var Available = false

const unavailable = "quad: this build has no kernels"

func add(*Field, int, *Quad, *Quad, *Quad)                { panic(unavailable) }
func sub(*Field, int, *Quad, *Quad, *Quad)                { panic(unavailable) }
func mul(*Field, int, *Quad, *Quad, *Quad)                { panic(unavailable) }
func square(*Field, int, *Quad, *Quad)                    { panic(unavailable) }
func reduce(*Field, int, *Quad, *Quad)                    { panic(unavailable) }
func load(*Field, int, *Quad, *Element, *Pick, int)       { panic(unavailable) }
func loadSigned(*Field, int, *Quad, *Element, *Pick, int) { panic(unavailable) }
func fork(*Field, int, *Quad, *Quad, *float64)            { panic(unavailable) }
func join(*Field, int, *Quad, *Quad, *float64)            { panic(unavailable) }
func prefetch(int, *Element, *Pick, int)                  { panic(unavailable) }
