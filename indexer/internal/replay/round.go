package replay

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

const (
	minStride    = 120 // ticks between snapshots
	maxSnapshots = 256
	defaultRate  = 60
)

// A round has been played through once. It never changes, so requests share it.
type round struct {
	version     string
	description *world.Description
	rows        [][]int64
	stride      int
	snapshots   []world.Machine // of every stride'th tick
}

func versionOf(transcript *sim.Transcript) (string, error) {
	h := sha256.New()
	err := json.NewEncoder(h).Encode(transcript)
	return hex.EncodeToString(h.Sum(nil)[:16]), err
}

func newRound(ctx context.Context, game world.Definition, transcript *sim.Transcript, version string) (*round, error) {
	r := &round{version: version}
	err := guarded(func() (err error) {
		if r.description, err = game.Describe(); err != nil {
			return err
		}
		var m world.Machine
		if m, r.rows, err = game.Load(transcript); err != nil {
			return err
		}
		r.stride = max(minStride, len(r.rows)/maxSnapshots+1)
		return transcript.Replay(m, r.rows, func(tick int) error {
			if tick%r.stride != 0 {
				return nil
			}
			r.snapshots = append(r.snapshots, m.Clone())
			return ctx.Err()
		})
	})
	if err != nil {
		return nil, cmp.Or[error](ctx.Err(), huma.Error409Conflict("this server's game cannot replay the round: "+err.Error()))
	}
	return r, nil
}

// size is about the number of 8-byte words that the round holds.
func (r *round) size() int {
	const sliceHeader = 3
	d := r.description
	return len(r.rows)*(sliceHeader+d.Seats*len(d.Input)) + len(r.snapshots)*len(d.Fields)
}

// at returns the caller's own copy of the round at a tick.
func (r *round) at(tick int) (world.Machine, error) {
	if tick > len(r.rows) {
		return nil, huma.Error422UnprocessableEntity(fmt.Sprintf("tick %d is outside the round's 0..%d", tick, len(r.rows)))
	}
	m := r.snapshots[tick/r.stride].Clone()
	for _, row := range r.rows[tick-tick%r.stride : tick] {
		m.Step(row)
	}
	return m, nil
}

func (r *round) summary() (Summary, error) {
	scene, err := r.draw(r.snapshots[0], 0)
	if scene.Rate <= 0 {
		scene.Rate = defaultRate
	}
	return Summary{Game: r.description.Name, Ticks: len(r.rows), Rate: scene.Rate, Version: r.version}, err
}
