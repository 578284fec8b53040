// Package fold turns a ledger's events into a [Game], a [Match] and a [Tally]. It does no I/O.
//
// Anyone can deploy a game with any description, so it trusts nothing. An event that it refuses changes nothing.
package fold

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// The limits keep every sum within 64 bits.
const (
	MaxTime = 1 << 40
	maxGas  = 1 << 40
)

const (
	maxName  = 1024 // bytes
	maxDepth = 100  // of a type; JSON that nests without limit could not be read back
)

// CheckEnvelope refuses an event whose time or transaction is out of range.
func CheckEnvelope(e deploy.Event) error {
	switch {
	case e.Time < 0 || e.Time > MaxTime:
		return fmt.Errorf("the time %d is out of range", e.Time)
	case e.Transaction.L2Gas > maxGas:
		return fmt.Errorf("%d gas is out of range", e.Transaction.L2Gas)
	case e.Transaction.Block > math.MaxInt64:
		return fmt.Errorf("block %d is out of range", e.Transaction.Block)
	}
	return nil
}

// IsName reports whether every database can hold the text as a name.
func IsName(text string) bool {
	return len(text) <= maxName && utf8.ValidString(text) && !strings.ContainsRune(text, 0)
}

func checkNames(names ...string) error {
	for _, name := range names {
		if !IsName(name) {
			return fmt.Errorf("%.40q is not a name: want up to %d bytes of UTF-8, with no NUL", name, maxName)
		}
	}
	return nil
}

// A Game is what is needed of a registered game to follow its matches.
type Game struct {
	ID      int64 // the number of the event that registered it
	Address terms.Felt
	OnChain bool

	components map[component]span // the posted ones
	cells      map[component]span // on chain, every one, by its place in the description's fields
	inputs     int                // on chain, the fields of an input
}

type component struct {
	entity world.ID
	name   string
}

// A span is a component's fields, by number.
type span struct{ first, count int }

// A Field is a posted one. A game's are numbered from 0, with those of a component together.
type Field struct {
	world.Field
	Name string // within its component
}

// NewGame reads a registration, and returns the fields in the order of their numbers.
func NewGame(id int64, address terms.Felt, registered deploy.Game) (*Game, []Field, error) {
	d := registered.Description
	if d == nil || address.IsZero() {
		return nil, nil, errors.New("a game needs an address and a description")
	}
	if err := checkNames(d.Name); err != nil {
		return nil, nil, err
	}
	if slices.ContainsFunc(d.Components, func(t world.Type) bool { return deeper(t, maxDepth) }) {
		return nil, nil, fmt.Errorf("a component nests more than %d deep", maxDepth)
	}
	var order []component
	members := map[component][]Field{}
	for _, f := range d.Posted() {
		if err := checkField(f); err != nil {
			return nil, nil, err
		}
		c := component{f.Entity, f.Component}
		if members[c] == nil {
			order = append(order, c)
		}
		members[c] = append(members[c], Field{f, FieldName(f)})
	}
	game := &Game{ID: id, Address: address, components: map[component]span{}}
	var fields []Field
	for _, c := range order {
		game.components[c] = span{len(fields), len(members[c])}
		fields = append(fields, members[c]...)
	}
	if registered.OnChain() {
		if err := game.layOut(registered); err != nil {
			return nil, nil, err
		}
	}
	return game, fields, nil
}

func checkField(f world.Field) error {
	if err := checkNames(f.Path, f.Type, f.Component); err != nil || f.Entity >= 0 {
		return err
	}
	return fmt.Errorf("%q: entity %d is out of range", f.Path, f.Entity)
}

func deeper(t world.Type, limit int) bool {
	return limit == 0 || t.Element != nil && deeper(*t.Element, limit-1) ||
		slices.ContainsFunc(t.Members, func(m world.Member) bool { return deeper(m.Type, limit-1) })
}

// FieldName takes the entity and the component off a path such as "Players[0].Position.X" or "Zone.Radius".
func FieldName(f world.Field) string {
	path := f.Path
	if f.Entity != world.None {
		_, path, _ = strings.Cut(path, ".")
	}
	if end := strings.IndexAny(path, ".["); end >= 0 {
		return strings.TrimPrefix(path[end:], ".")
	}
	return path // the component is a single number
}

// Size returns the number of components that it follows, plus one: a measure of the memory that the game takes.
func (g *Game) Size() int { return len(g.components) + len(g.cells) + 1 }

// FirstField returns the number of the field that holds a component's first value.
func (g *Game) FirstField(c deploy.Component) (int, error) {
	fields, known := g.components[component{c.Entity, c.Name}]
	if !known || fields.count != len(c.Values) {
		return 0, fmt.Errorf("entity %d posts no component %.40q of %d values", c.Entity, c.Name, len(c.Values))
	}
	return fields.first, nil
}
