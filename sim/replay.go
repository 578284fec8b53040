package sim

import "fmt"

// A Stepper is a round in play, such as a world.Machine.
type Stepper interface {
	Step(row []int64)
	Hash() Hash
}

// A MismatchError says that a replay left the recorded round after tick Agreed, and by tick Tick.
type MismatchError struct {
	Tick      int // the first recorded tick that differs
	Agreed    int // the last recorded tick that agreed, or -1
	Want, Got Hash
}

func (e *MismatchError) Error() string {
	text := fmt.Sprintf("tick %d: the state's hash is %.8s…, not the recorded %.8s…", e.Tick, e.Got, e.Want)
	if e.Agreed >= 0 && e.Agreed < e.Tick-1 {
		text += fmt.Sprintf(", and tick %d is the last recorded one that agrees", e.Agreed)
	}
	return text + "; the transcript was changed, or made with other rules"
}

// Replay takes a round from tick 0 through the rows, both as the game's Load returns them.
// It stops with a [*MismatchError] at the first recorded hash that differs.
// Unless visit is nil, it is called at tick 0 and after each step; its error stops the replay too.
func (t *Transcript) Replay(round Stepper, rows [][]int64, visit func(tick int) error) error {
	hashes, agreed := t.Hashes, -1
	for tick := 0; tick <= len(rows); tick++ {
		if tick > 0 {
			round.Step(rows[tick-1])
		}
		if len(hashes) > 0 && hashes[0].Tick == tick {
			if got := round.Hash(); got != hashes[0].Hash {
				return &MismatchError{Tick: tick, Agreed: agreed, Want: hashes[0].Hash, Got: got}
			}
			hashes, agreed = hashes[1:], tick
		}
		if visit != nil {
			if err := visit(tick); err != nil {
				return err
			}
		}
	}
	return nil
}
