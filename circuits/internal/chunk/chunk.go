package chunk

import (
	"fmt"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/circuits/internal/r1cs"
	"github.com/tickproof/tickproof/internal/digest"
	"github.com/tickproof/tickproof/world"
)

// The public inputs, as terms.Statement names them.
const (
	publicFrom = iota
	publicTo
	publicTranscript
	publicResult
	publicInputs
)

// Chunk returns the circuit of at most 2^bits constraints that holds the most ticks of ordinary play.
func (e *Evaluator) Chunk(bits int) (*Circuit, error) {
	a := e.assembler(publicInputs)
	hash := digest.Hasher[r1cs.Expr](a.Compress)
	variables, posted := digest.Variables(e.Game), digest.Posted(e.Game)
	constants := hash.Tree(pack(digest.Constants(e.Game), e.Game.Fields, a.fields))
	link := func(log r1cs.Expr) r1cs.Expr {
		state := hash.State(constants, pack(variables, e.Game.Fields, a.fields))
		return hash.Link(state, a.random.Plus(a.ticks.Times(digest.Power(digest.RandomBits))), log)
	}
	inputs := newInputLog(a)
	a.Publish(publicFrom, link(hash.Log(inputs.chain, inputs.pending)))

	// What is left to add: Close, a compression for each of its words and a few more, and each table's sum.
	ending := e.close.Cost() + (len(variables)+len(posted)+8)*r1cs.CompressCost + len(e.rows) + e.Program.Pools + 8
	dearestTick := e.tickCost + len(a.carried) + (len(e.inputs.Tick)+1)*r1cs.CompressCost
	needed := func() int { return a.Size() + dearestTick + ending + e.rowCost(e.budgets(a.Ticks()+1)) }
	if needed() > 1<<bits {
		return nil, fmt.Errorf("%s needs %d constraints for a chunk of one tick, and 2^%d is %d", e.Game.Name, needed(), bits, 1<<bits)
	}
	for needed() <= 1<<bits {
		inputs.add(a.addTick())
	}
	inputs.flush()
	a.end()

	log := hash.Log(inputs.chain, inputs.pending)
	a.ticks = a.Shorten(a.ticks)
	a.Publish(publicTo, a.Product(r1cs.Int(1).Minus(a.fields[e.Program.Over]), link(log), nil))
	a.Publish(publicTranscript, hash.Transcript(log, a.ticks))
	counters := a.fields[e.Program.Winner].Plus(a.ticks.Times(digest.Power(digest.WinnerBits)))
	a.Publish(publicResult, hash.Result(pack(posted, e.Game.Fields, a.fields), counters))

	budgets := e.budgets(a.Ticks())
	spare := 1<<bits - a.Size() - e.rowCost(budgets) - len(e.rows)
	return a.finish(e.topUp(budgets, a.Ticks(), spare)), nil
}

// Public returns the public inputs of a chunk between two native states, whose fields must be in range.
func (e *Evaluator) Public(from, to Boundary) []fr.Element {
	public := make([]fr.Element, publicInputs)
	public[publicFrom] = from.Log.Link(digest.State(e.Game, from.Values), from.Random)
	if to.Values[e.Program.Over] == 0 {
		public[publicTo] = to.Log.Link(digest.State(e.Game, to.Values), to.Random)
	}
	public[publicTranscript] = to.Log.Transcript()
	posted := digest.Posted(e.Game).Pack(e.Game.Fields, to.Values)
	public[publicResult] = digest.Result(posted, world.ID(to.Values[e.Program.Winner]), to.Log.Ticks)
	return public
}

// An inputLog is digest.Log in a circuit. A chunk may start anywhere in a word of inputs,
// but any run of TicksPerWord ticks fills just one, so each run needs one compression.
type inputLog struct {
	*assembler
	chain, pending r1cs.Expr
	filled, word   r1cs.Expr // whether this run has filled a word, and that word
}

func newInputLog(a *assembler) *inputLog {
	// The first public input is the only thing that binds these two.
	a.logAt = a.Wires(2)
	return &inputLog{assembler: a, chain: r1cs.Wire(a.logAt), pending: r1cs.Wire(a.logAt + 1)}
}

func (l *inputLog) add(active r1cs.Expr, inputs []r1cs.Expr) {
	words, run := pack(l.inputs.Tick, l.inputs.Fields, inputs), l.inputs.TicksPerWord
	if run == 1 {
		l.absorb(active, words...)
		return
	}
	grown := l.pending.Times(digest.Power(l.inputs.TickBits)).Plus(words[0])
	moved := l.Product(active, grown.Minus(l.pending), l.pending)
	fills := l.Product(active, l.places[(run-l.Ticks()%run)%run], nil)
	full := l.Product(fills, moved, nil)
	l.pending, l.filled, l.word = moved.Minus(full), l.filled.Plus(fills), l.word.Plus(full)
	if l.Ticks()%run == 0 {
		l.flush()
	}
}

func (l *inputLog) flush() {
	if len(l.filled) > 0 {
		l.absorb(l.filled, l.word)
		l.filled, l.word = nil, nil
	}
}

func (l *inputLog) absorb(when r1cs.Expr, words ...r1cs.Expr) {
	chain := l.chain
	for _, word := range words {
		chain = l.Compress(chain, word)
	}
	l.chain = l.Product(when, chain.Minus(l.chain), l.chain)
}

// A Tick is the circuit of one tick with nothing hashed and no public inputs,
// and the expressions of its fields and inputs.
type Tick struct {
	*Circuit
	Before, After, Inputs []r1cs.Expr
}

// Tick returns the circuit of any one tick of a round that is not over.
func (e *Evaluator) Tick() *Tick {
	a := e.assembler(0)
	t := &Tick{Before: append([]r1cs.Expr(nil), a.fields...)}
	var active r1cs.Expr
	active, t.Inputs = a.addTick()
	a.Constrain(nil, nil, active.Minus(r1cs.Int(1)))
	a.end()
	t.After, t.Circuit = a.fields, a.finish(e.budgets(0))
	return t
}
