package netplay

import (
	"crypto/sha256"
	"math/bits"

	"github.com/tickproof/tickproof/netplay/internal/wire"
)

// seals are what a timeline can say of its sealed frames, and the means to simulate them again.
type seals[S any] struct {
	// Both have an item for frame 0 and for each sealed one. Each item covers
	// those before it, so agreeing on a frame is agreeing on all up to it.
	digests []wire.Digest // of the rows
	sums    []uint64      // of the states

	agreed, candidate mark[S] // the state to replay from, and one that follows it once others agree on that
	audited           int     // how many of the sums a replay has checked
}

// A mark is a copy of the state at a sealed frame.
type mark[S any] struct {
	frame int
	state S
}

func (t *timeline[S]) startSeals(id [32]byte) {
	room := min(t.game.Limit, roomyRound) + 1
	t.over = t.game.Over(t.state)
	t.digests = append(make([]wire.Digest, 0, room), wire.Digest(id[:]))
	t.sums = append(make([]uint64, 0, room), t.chain(0, t.state))
	t.agreed.state, t.candidate.state = t.game.Clone(t.state), t.game.Clone(t.state)
}

// sealed returns how many frames are simulated on final input.
func (t *timeline[S]) sealed() int { return len(t.sums) - 1 }

// chain extends a sum over a state. The end of the round counts too, in case the game's hash leaves it out.
func (t *timeline[S]) chain(sum uint64, state S) uint64 {
	sum = (bits.RotateLeft64(sum, 29) ^ t.game.Hash(state)) * 0x9e3779b97f4a7c15
	if t.over {
		return ^sum
	}
	return sum
}

// seal seals the next frame, given the state after it.
func (t *timeline[S]) seal(state S) {
	frame := t.sealed()
	if len(t.digests) == frame+1 {
		var link [len(wire.Digest{}) + MaxPlayers*len(packed{})]byte
		digest := sha256.Sum256(append(append(link[:0], t.digests[frame][:]...), t.record.rows.at(frame)...))
		t.digests = append(t.digests, wire.Digest(digest[:]))
	}
	t.over = t.game.Over(state)
	t.sums = append(t.sums, t.chain(t.sums[frame], state))
	if t.candidate.frame <= t.agreed.frame {
		t.candidate.frame = frame + 1
		t.game.Restore(t.candidate.state, state)
	}
}

// agree notes that all whose word counts have the same states as this member before a frame.
func (t *timeline[S]) agree(frame int) {
	if t.agreed.frame < t.candidate.frame && t.candidate.frame < frame {
		t.agreed, t.candidate = t.candidate, t.agreed
	}
}

// replay simulates the sealed frames again from the agreed state, and returns the first that comes out differently.
// The next replay starts where this one ends, so nobody can make a member simulate a frame more than once again.
func (t *timeline[S]) replay() (frame int, differs bool) {
	before := t.sums
	t.game.Restore(t.state, t.agreed.state)
	t.frame, t.sums, t.over = t.agreed.frame, t.sums[:t.agreed.frame+1], t.game.Over(t.state)
	for t.frame+1 < len(before) && !t.over {
		t.record.unpackRow(t.row, t.frame)
		t.game.Step(t.state, t.row)
		t.frame++
		sum := before[t.frame]
		if t.seal(t.state); !differs && t.sums[t.frame] != sum {
			frame, differs = t.frame, true
		}
	}
	t.game.Restore(t.agreed.state, t.state)
	t.agreed.frame, t.candidate.frame, t.audited = t.frame, 0, len(t.sums)
	return frame, differs
}

// stateAt simulates a sealed frame's state afresh, for a report.
func (t *timeline[S]) stateAt(frame int) S {
	state := t.game.Clone(t.game.Start)
	for f := 0; f < frame && !t.game.Over(state); f++ {
		t.record.unpackRow(t.row, f)
		t.game.Step(state, t.row)
	}
	return state
}
