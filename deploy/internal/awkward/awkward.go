// Package awkward has the types that are hardest to turn into Cairo, for tests.
package awkward

import (
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// Integers has every type of leaf. It fills two slots, and U64 lies across them.
type Integers struct {
	I8  int8
	I16 int16
	I32 int32
	I64 int64
	On  bool
	U8  uint8
	U16 uint16
	U32 uint32
	I   int
	U64 uint64
	U   uint
}

// BoxDrop has the name of the impl that Cairo derives for a Box.
type BoxDrop struct{ N uint8 }

// Names has those that Cairo keeps for itself, cannot spell, or would confuse.
type Names struct {
	Type, Loop, Self, Ref, Match, In, Crate, Value, Felts bool

	AimX, Aim_X, AIMX, AimX_2 int8 //nolint:revive // they are all aim_x
	Größe, Ω, X名前             uint8
	HTTPPort                  uint16

	AMemberWhoseNameGoesOnAndOnAndOnUntilNoLineOfAHundredLettersCouldEverHoldAllOfIt bool

	Mine    Box
	Theirs  sim.Box
	Dropped BoxDrop
	Option  Option
	Wrapped Value
	Stored  Storage
	Called  IComponentDispatcher
	Flat    FlatNames
	Pair    Pair[sim.Box, [2]int8]
	Unnamed struct {
		X int8 `range:"0..1"`
	}
}

// These clash with names in a contract's module.
type (
	// Box is also sim's, and Cairo's.
	Box struct{ Side uint8 }
	// Option is Cairo's.
	Option struct{ Some bool }
	// Value is the module's.
	Value struct{ None bool }
	// Storage is the contract's.
	Storage struct{ Event bool }
	// IComponentDispatcher is the interface's.
	IComponentDispatcher struct{ X bool }
	// FlatNames is an impl's.
	FlatNames struct{ X bool }
)

// Pair is generic.
type Pair[A, B any] struct {
	First  A
	Second B
}

// Tag is empty.
type Tag struct{}

// Fuel is no struct.
type Fuel int16

// Arrays has those that are long, nested or empty.
type Arrays struct {
	Long   [300]int16
	Grid   [17][3]int64
	Flags  [40]bool
	Boxes  [20]sim.Box
	None   [0]int32
	Tags   [4]Tag
	Tag    Tag
	Single [1]uint8
}

// Widest is about as large as a transaction can set, and still has plain arrays.
type Widest struct{ Cells [4900]uint8 }

// Deep is among the largest classes that have plain arrays.
type Deep struct{ Cells [1][1][1][1][1740]int8 }

// Heavy can be set, but is past plain arrays.
type Heavy struct{ Rows [1][1][1][1][2000]int8 }

// Huge is too large for any transaction.
type Huge struct {
	Cells [200][200]int32
	Boxes [3]sim.Boxes
}

// Types lists those that are components.
var Types = []world.Type{
	world.TypeFor[Integers](), world.TypeFor[Names](), world.TypeFor[Tag](), world.TypeFor[Fuel](), world.TypeFor[Arrays](),
	world.TypeFor[Pair[sim.Box, Tag]](), world.TypeFor[[3]uint32](), world.TypeFor[int32](), world.TypeFor[Option](),
	world.TypeFor[Widest](), world.TypeFor[Deep](), world.TypeFor[Heavy](), world.TypeFor[Huge](),
}
