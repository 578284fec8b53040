package terms

import (
	"errors"
	"fmt"
	"math"

	"github.com/tickproof/tickproof/internal/digest"
	"github.com/tickproof/tickproof/world"
)

// A Statement is what the proof of one chunk shows: its four public inputs, in order.
type Statement struct {
	From       Hash `json:"from"`       // the state, the random stream and the inputs before the chunk
	To         Hash `json:"to"`         // the same after it, or zero if the round is then over
	Transcript Hash `json:"transcript"` // the transcript hash of the round so far
	Result     Hash `json:"result"`     // the hash of the winner, the ticks and the posted values so far
}

// An Outcome is how a round ended.
type Outcome struct {
	Winner     world.Winner `json:"winner"`
	Ticks      int          `json:"ticks"`
	Transcript Hash         `json:"transcript"`
	Posted     []int64      `json:"posted"` // the values of [world.Description.Posted]
}

// The ways in which [CheckChain] refuses a round.
var (
	ErrWrongStart      = errors.New("the chain does not start from the round's start hash and seed")
	ErrBrokenChain     = errors.New("a chunk does not start where the last one ended")
	ErrNotOver         = errors.New("the chain does not end on the tick at which the round is over")
	ErrWrongTranscript = errors.New("the transcript hash is not the proven one")
	ErrWrongResult     = errors.New("the result is not the proven one")
)

// CheckChain checks that the statements lead from a round's start to its outcome.
// It does not check their proofs.
func CheckChain(game *world.Description, start Hash, seed uint32, chain []Statement, outcome Outcome) error {
	state, err := start.element()
	if err != nil {
		return fmt.Errorf("%w: %w", ErrWrongStart, err)
	}
	if link := new(digest.Log).Link(state, seed); len(chain) == 0 || chain[0].From != link.Bytes() {
		return ErrWrongStart
	}
	for i := 1; i < len(chain); i++ {
		if chain[i].From != chain[i-1].To {
			return fmt.Errorf("chunk %d: %w", i, ErrBrokenChain)
		}
	}
	last := chain[len(chain)-1]
	for i, s := range chain {
		if over := s.To == (Hash{}); over != (i == len(chain)-1) {
			return fmt.Errorf("chunk %d: %w", i, ErrNotOver)
		}
	}
	if last.Transcript != outcome.Transcript {
		return ErrWrongTranscript
	}
	result, err := outcome.hash(game)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrWrongResult, err)
	}
	if last.Result != result {
		return ErrWrongResult
	}
	return nil
}

func (o Outcome) hash(game *world.Description) (Hash, error) {
	if o.Winner < world.Nobody || int(o.Winner) >= game.Seats || o.Ticks < 1 || o.Ticks > math.MaxInt32 {
		return Hash{}, fmt.Errorf("%v cannot win %s after %d ticks", o.Winner, game.Name, o.Ticks)
	}
	fields := game.Posted()
	if err := digest.InRange(fields, o.Posted); err != nil {
		return Hash{}, err
	}
	words := digest.Lay(fields, func(world.Field) bool { return true }).Pack(fields, o.Posted)
	result := digest.Result(words, world.Seat(int(o.Winner)), o.Ticks)
	return result.Bytes(), nil
}
