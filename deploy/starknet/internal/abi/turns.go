package abi

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// TurnGame returns the arguments of the constructor of a game on chain.
func TurnGame(wiring Wiring, game *world.Description, rules Rules, described []terms.Felt) []terms.Felt {
	w := constructor(wiring, game)
	w.felt(rules.felts...)
	w.span(described)
	return w
}

// Begin returns the calldata of `begin`. A setup that is too long for an event is left out.
func Begin(o deploy.Opening, rules Rules) []terms.Felt {
	w := writer{o.Match.Instance}
	w.count(o.Round)
	w.secrets(o.Secrets)
	w.values(o.Values)
	if setup := packText(o.Setup); len(setup) <= MaxSlotFields {
		w.span(setup)
	} else {
		w.span(nil)
	}
	return append(w, rules.felts...)
}

// Submit returns the calldata of the middleware's `submit`.
func Submit(input terms.Input) []terms.Felt {
	w := writer{input.Match.Game}
	w.turn(input.Turn)
	w.count(input.Seat)
	w.values(input.Values)
	w.signature(input.Signature)
	return w
}

// Step returns the calldata of `step`.
func Step(turn terms.Turn, rules Rules) []terms.Felt {
	var w writer
	w.turn(turn)
	return append(w, rules.felts...)
}

func (w *writer) turn(t terms.Turn) {
	w.felt(t.Match.Instance)
	w.count(t.Round)
	w.count(t.Tick)
}

func (w *writer) values(values []int64) {
	w.count(len(values))
	for _, value := range values {
		w.signed(value)
	}
}

func (r *reader) values() (values []int64) {
	for range r.length() {
		values = append(values, r.signed())
	}
	return values
}

// Progress is what a game on chain keeps of a match besides its snapshot.
type Progress struct {
	Tick  int
	Given []int  // the seats whose input is in
	Block uint64 // in which the first round began
}

// ReadProgress reads what `turn` answers.
func ReadProgress(answer []terms.Felt) (Progress, error) {
	r := reader{rest: answer}
	progress := Progress{r.count(), r.seats(), r.upTo(math.MaxUint64)}
	return progress, r.done()
}

// Values reads what `get` answers into the cell's place in a state.
func (c Cell) Values(answer []terms.Felt, state []int64) error {
	r := reader{rest: answer}
	if none := r.bool(); none {
		return ErrNotStored
	}
	for i := range c.fields {
		state[c.Field+i] = r.signed()
	}
	return r.done()
}

func (e Emitter) changed(r *reader) deploy.Change {
	round, ticks, contract, entity, values := r.count(), r.count(), r.felt(), r.count(), r.values()
	at := slices.IndexFunc(e.Rules.Cells, func(c Cell) bool {
		return c.Contract == contract && int(c.Entity) == entity && len(c.fields) == len(values)
	})
	if at < 0 {
		r.fail("the game has no such component")
		return deploy.Changed{}
	}
	cell := e.Rules.Cells[at]
	return deploy.Changed{Round: round, Ticks: ticks, Entity: cell.Entity, Name: cell.Name, Field: cell.Field, Values: values}
}

// began takes a setup that is no JSON for none. Anyone can send one, and that must not hide the event.
func began(_ Emitter, r *reader) deploy.Change {
	change := deploy.Began{Round: r.count(), Seed: uint32(r.upTo(math.MaxUint32)), Due: r.time(), Deadline: r.time()}
	if setup := bytes.TrimRight(unpackText(r.span()), "\x00"); json.Valid(setup) && utf8.Valid(setup) {
		change.Setup = string(setup)
	}
	return change
}

func submitted(_ Emitter, r *reader) deploy.Change {
	return deploy.Submitted{Round: r.count(), Tick: r.count(), Seat: r.count(), Values: r.values(), Missing: r.bool()}
}

func stepped(_ Emitter, r *reader) deploy.Change {
	return deploy.Stepped{Round: r.count(), Tick: r.count(), Due: r.time(), Deadline: r.time()}
}
