package netplay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/netplay/internal/wire"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// MaxInputBits is the size of the widest input. A field takes as many bits as its range needs.
const MaxInputBits = wire.MaxInputBits

// A Range is the values that one field of an input may have, both ends included.
type Range struct{ Min, Max int64 }

// A Game is one round of a deterministic game. S refers to a state, as a pointer does.
// A session never changes its Game, so several may share one. [World] makes one of any world game.
type Game[S any] struct {
	Input []Range // the fields of one player's input
	Start S       // the state at frame 0

	Clone   func(s S) S
	Restore func(dst, src S)       // makes dst the same as src
	Step    func(s S, row []int64) // runs a tick; the row, which it must not keep or change, has each seat's input in turn
	Hash    func(s S) uint64       // of the whole state, and equal on every machine
	Over    func(s S) bool

	// Missing turns a dropped player's last input, in place, into its next. If it is nil, the
	// input repeats. Before the first input, each field has its legal value nearest to zero.
	Missing func(last []int64)

	Seats int // in a row, if there may be more than the players; an empty seat has each field's minimum
	Rate  int // ticks a second; 0 means 60
	Limit int // the most ticks in a round; 0 means sim.MaxTicks

	players int // whom Start is for, if that is known
}

// World returns a world game's round, from a snapshot of the machine at tick 0.
func World(game world.Definition, start world.Machine) (Game[world.Machine], error) {
	if game == nil || start == nil {
		return Game[world.Machine]{}, errors.New("netplay: World needs a game, and a round from its Boot")
	}
	description, err := game.Describe()
	if err != nil {
		return Game[world.Machine]{}, err
	}
	if tick := start.Round().Tick; tick != 0 {
		return Game[world.Machine]{}, fmt.Errorf("netplay: the round of %s is at tick %d; give one fresh from Boot", description.Name, tick)
	}
	g := Game[world.Machine]{
		Start:   start.Clone(),
		Clone:   world.Machine.Clone,
		Restore: world.Machine.Restore,
		Step:    world.Machine.Step,
		Hash:    world.Machine.Checksum,
		Over:    func(m world.Machine) bool { return m.Round().Over },
		Missing: start.Clone().Missing,
		Seats:   description.Seats,
		Rate:    world.Rate(start),
		players: int(start.Round().Players),
	}
	for _, field := range description.Input {
		g.Input = append(g.Input, Range{field.Min, field.Max})
	}
	// A round that outlasts the range of its tick cannot be proved.
	if i := slices.IndexFunc(description.Fields, func(f world.Field) bool {
		return f.Component == "world.Round" && strings.HasSuffix(f.Path, ".Tick")
	}); i >= 0 {
		g.Limit = int(min(description.Fields[i].Max, sim.MaxTicks))
	}
	return g, nil
}

// check fills in the game's defaults.
func (g *Game[S]) check() error {
	switch {
	case g.Clone == nil || g.Restore == nil || g.Step == nil || g.Hash == nil || g.Over == nil:
		return errors.New("netplay: a Game needs all of Clone, Restore, Step, Hash and Over")
	case len(g.Input) > sim.MaxInputValues:
		return fmt.Errorf("netplay: Game.Input has %d fields, and the limit is %d", len(g.Input), sim.MaxInputValues)
	case g.Limit < 0 || g.Limit > sim.MaxTicks:
		return fmt.Errorf("netplay: Game.Limit %d is outside 0..%d", g.Limit, sim.MaxTicks)
	case g.Seats < 0 || g.Seats > sim.MaxPlayers:
		return fmt.Errorf("netplay: Game.Seats %d is outside 0..%d", g.Seats, sim.MaxPlayers)
	}
	g.Limit = cmp.Or(g.Limit, sim.MaxTicks)
	return nil
}

// format returns the encoding of the game's input for some players.
func (g *Game[S]) format(players int) (*wire.Format, error) {
	if g.players != 0 && g.players != players {
		return nil, fmt.Errorf("netplay: the round was booted for %d players, and Options.Members has %d", g.players, players)
	}
	if g.Seats != 0 && g.Seats < players {
		return nil, fmt.Errorf("netplay: the game has %d seats, and Options.Members has %d players", g.Seats, players)
	}
	fields := make([]wire.Range, len(g.Input))
	for i, r := range g.Input {
		fields[i] = wire.Range(r)
	}
	format, err := wire.NewFormat(players, fields)
	if err != nil {
		return nil, fmt.Errorf("netplay: %w", err)
	}
	return format, nil
}

// clamp moves each value to the nearest legal one.
func clamp(values []int64, fields []Range) {
	for i, r := range fields {
		values[i] = min(max(values[i], r.Min), r.Max)
	}
}
