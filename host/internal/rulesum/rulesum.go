// Package rulesum tells whether two programs have the same game.
//
// A description's fingerprint covers the state and the schedule, but not what the systems do.
// A [Sum] also covers the states that some rounds of seeded input reach.
package rulesum

import (
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"

	"github.com/tickproof/tickproof/world"
)

const (
	rounds    = 12
	mostTicks = 4096 // of a round
	hashEvery = 128  // ticks
	holdTicks = 8    // about how long an input is held, so that players get somewhere
)

// A Sum is a game's name, and a digest of how it behaves.
type Sum struct {
	Name   string `json:"name"`
	Digest string `json:"digest"`
}

// Of plays each game for a few milliseconds, and returns their sums.
func Of(games []world.Definition) ([]Sum, error) {
	var sums []Sum
	for _, game := range games {
		d, err := game.Describe()
		if err != nil {
			return nil, err
		}
		digest := sha256.New()
		fmt.Fprintln(digest, d.Fingerprint, d.MinPlayers, d.Wins)
		for round := range rounds {
			if err := play(digest, game, d, round); err != nil {
				return nil, fmt.Errorf("%s: %w", d.Name, err)
			}
		}
		sums = append(sums, Sum{d.Name, fmt.Sprintf("%.16x", digest.Sum(nil))})
	}
	return sums, nil
}

func play(digest io.Writer, game world.Definition, d *world.Description, round int) error {
	setup, err := game.Setup(round)
	if err != nil {
		return err
	}
	m, err := game.Boot(setup, d.Seats, uint32(round))
	if err != nil {
		return err
	}
	random, row := rand.New(rand.NewPCG(uint64(round), 0)), make([]int64, d.Seats*len(d.Input))
	for tick := 0; tick < mostTicks && !m.Round().Over; tick++ {
		if tick%hashEvery == 0 {
			fmt.Fprintln(digest, m.Hash())
		}
		for i := range row {
			if f := d.Input[i%len(d.Input)]; tick == 0 || random.IntN(1+round%2*holdTicks) == 0 {
				row[i] = f.Min + random.Int64N(f.Max-f.Min+1)
			}
		}
		m.Step(row)
	}
	fmt.Fprintln(digest, m.Hash(), m.SetupHash())
	return nil
}
