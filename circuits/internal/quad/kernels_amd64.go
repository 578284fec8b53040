//go:build !purego

package quad

import "golang.org/x/sys/cpu"

// Available tells whether this processor can run the package. If not, its functions must not be called.
var Available = cpu.X86.HasAVX2 && cpu.X86.HasFMA

//go:noescape
func add(f *Field, n int, z, x, y *Quad)

//go:noescape
func sub(f *Field, n int, z, x, y *Quad)

//go:noescape
func mul(f *Field, n int, z, x, y *Quad)

//go:noescape
func square(f *Field, n int, z, x *Quad)

//go:noescape
func reduce(f *Field, n int, z, x *Quad)

//go:noescape
func load(f *Field, n int, z *Quad, from *Element, picks *Pick, stride int)

//go:noescape
func loadSigned(f *Field, n int, z *Quad, from *Element, picks *Pick, stride int)

//go:noescape
func fork(f *Field, n int, z, x *Quad, twiddle *float64)

//go:noescape
func join(f *Field, n int, z, x *Quad, twiddle *float64)

//go:noescape
func prefetch(n int, from *Element, picks *Pick, stride int)
