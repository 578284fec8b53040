package world

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/tickproof/tickproof/internal/plan"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world/internal/checksum"
	"github.com/tickproof/tickproof/world/internal/codec"
	"github.com/tickproof/tickproof/world/internal/interpret"
)

// A Game has state S, per-round setup U (map and config) and per-player input I.
//
// A field of S that is an array or a [Pool] holds the entities of one kind, and
// the fields of a kind are its components. The first kind is the players, and has
// an I. Every other field of S is a resource, and one of them is the [Round].
// The fields of an embedded [Bundle] count as those of the struct that embeds it.
//
// A Game is safe for concurrent use, and must not be changed or copied once used.
type Game[S, U, I any] struct {
	Name       string
	MinPlayers int // 0 means that every seat must be taken
	Wins       int // rounds that win a match; 0 means 1

	// Setups are taken in turn by the rounds of a match. The first gives the defaults of a transcript.
	// If a *U has a method Validate() error, it is called once the setup's ranges are known to hold.
	Setups []U

	// Start spawns the first entities and sets the constants. It finds Round.Players set, and may be nil.
	// It is a top-level function in the same plain Go as a system, and it has no random numbers.
	Start func(s *S, setup *U)
	Tick  []Step

	Missing func(last I) I // stands in for a missing input; nil repeats the last one

	// Bot makes a seat's computer player for one round. Its inputs must follow from the seed and
	// the states that it is shown, which it must not change. If Bot is nil, input is random.
	Bot func(seat int, seed uint64) func(s *S) I

	// Controls makes what turns a person's keys and clicks into a seat's input, for one round.
	// If it is nil, only bots can play.
	Controls func(seat int) Controls[S, I]

	Draw  func(s *S) Scene // for the viewer; not proved; may be nil
	Trace func(s *S) any   // what replay prints; not proved; nil prints every field by its path

	once  sync.Once
	rules *rules[S, U, I]
	err   error
}

// Round is the resource that every game has. A proof ends with the first tick that
// sets Over, and posts Winner and every component or resource tagged `tick:"post"`.
type Round struct {
	Tick    int32 `range:"0..1048575"` // grows by one before the first step
	Players int32 // seats taken
	Over    bool
	Winner  ID // such as Seat(0), and not a seat's number; None is a draw
}

// Result returns the winner as a seat. It is final once the round is over.
func (r Round) Result() Winner { return Winner(r.Winner - 1) }

// rules is a game that has passed the safety check.
type rules[S, U, I any] struct {
	*Game[S, U, I]
	plan        *plan.Plan
	description *Description
	setups      *codec.Setup[U]
	inputs      *codec.Input[I]
	summer      *checksum.Summer
	step        func(*S, []I)
	roundAt     uintptr // where the Round is in the state
}

// generated is what go generate adds to a state.
type generated[I any] interface {
	Step(inputs []I)
	TickFingerprint() string
}

// check runs the safety check, once.
func (g *Game[S, U, I]) check() (*rules[S, U, I], error) {
	g.once.Do(func() {
		r := &rules[S, U, I]{Game: g}
		if err := r.prepare(); err != nil {
			g.err = fmt.Errorf("%s: %w", cmp.Or(g.Name, "game"), err)
		} else {
			g.rules = r
		}
	})
	return g.rules, g.err
}

func (r *rules[S, U, I]) prepare() (err error) {
	if r.plan, err = plan.New(reflect.TypeFor[S](), reflect.TypeFor[I](), r.Tick); err != nil {
		return err
	}
	r.roundAt, r.summer = r.plan.Round.Offset, checksum.New(r.plan)
	r.inputs = codec.NewInput[I](r.plan.InputLeaves)
	if r.setups, err = codec.NewSetup[U](); err != nil {
		return fmt.Errorf("setup: %w", err)
	}
	if err := r.checkSettings(); err != nil {
		return err
	}
	if r.description, err = describe(r.plan); err != nil {
		return err
	}
	r.description.Name, r.description.Wins = r.Name, max(r.Wins, 1)
	r.description.MinPlayers = cmp.Or(r.MinPlayers, r.description.Seats)

	r.step = r.interpret
	if native, ok := any(new(S)).(generated[I]); ok {
		method, _ := reflect.TypeFor[*S]().MethodByName("Step") // the bare function spares every tick a look-up
		r.step = method.Func.Interface().(func(*S, []I))
		if native.TickFingerprint() != r.description.Fingerprint {
			return errors.New("the generated tick is stale, since the state or the steps have changed; run go generate")
		}
	}
	return nil
}

func (r *rules[S, U, I]) checkSettings() error {
	switch seats := r.plan.Kinds[0].Count; {
	case r.Name == "":
		return errors.New("it has no Name; give it one")
	case seats > sim.MaxPlayers:
		return fmt.Errorf("%s has %d seats; the limit is %d", r.plan.Kinds[0].Name, seats, sim.MaxPlayers)
	case len(r.inputs.Encode(new(I))) > sim.MaxInputValues:
		return fmt.Errorf("its input has more than %d values, the limit; make it smaller", sim.MaxInputValues)
	case r.MinPlayers < 0 || r.MinPlayers > seats:
		return fmt.Errorf("MinPlayers %d is outside 0..%d", r.MinPlayers, seats)
	case r.Wins < 0:
		return fmt.Errorf("its Wins is %d; a match needs at least one", r.Wins)
	}
	for round := range max(len(r.Setups), 1) {
		if err := r.setups.Check(r.setupOf(round)); err != nil {
			return fmt.Errorf("its Setups[%d]: %w", round, err)
		}
	}
	return nil
}

func (r *rules[S, U, I]) interpret(s *S, inputs []I) { interpret.Tick(r.plan, s, inputs) }

// setupOf returns a copy of the setup of a match's round.
func (r *rules[S, U, I]) setupOf(round int) *U {
	setup := new(U)
	if len(r.Setups) > 0 {
		*setup = r.Setups[round%len(r.Setups)]
	}
	return setup
}

// Stepper returns the bare tick: the generated one if there is one, and else the interpreter.
// It takes one input for each seat taken, and checks and records nothing.
func (g *Game[S, U, I]) Stepper() (func(s *S, inputs []I), error) {
	r, err := g.check()
	if err != nil {
		return nil, err
	}
	return r.step, nil
}

// Interpret is like [Game.Stepper], but always follows the definition by reflection.
// It is slow, and is the reference for what a schedule means.
func (g *Game[S, U, I]) Interpret() (func(s *S, inputs []I), error) {
	r, err := g.check()
	if err != nil {
		return nil, err
	}
	return r.interpret, nil
}
