package compile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/circuits/internal/chunk"
	"github.com/tickproof/tickproof/circuits/internal/search"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

const (
	sampleRounds = 48
	brokenRounds = 12 // so many end the sampling, since one that is never over takes long
	guessedTicks = 32 // a round's length, if no sample works
)

// A sample is a round of ordinary play, with a machine at its tick 0.
type sample struct {
	chunk.Sample
	machine world.Machine
	name    string
}

const betweenBots = "a round between bots"

// load leaves out any inputs after the round's end.
func load(game world.Definition, transcript *sim.Transcript, name string) (sample, error) {
	machine, inputs, err := game.Load(transcript)
	if err != nil {
		return sample{}, err
	}
	ticks := 0
	for ahead := machine.Clone(); ticks < len(inputs) && !ahead.Round().Over; ticks++ {
		ahead.Step(inputs[ticks])
	}
	start := chunk.Boundary{Values: machine.Values(), Random: transcript.Seed}
	return sample{chunk.Sample{Start: start, Inputs: inputs[:ticks]}, machine, name}, nil
}

func (s sample) compare(e *chunk.Evaluator) error {
	if err := e.Compare(s.Start, s.Inputs, chunk.Stepping(s.machine.Clone())); err != nil {
		return fmt.Errorf("in %s, %w", s.name, err)
	}
	return nil
}

// provable leaves out the bots' rounds that have no proof. A recorded one is an error, since someone chose it.
func provable(e *chunk.Evaluator, samples []sample) (kept []sample, err error) {
	for _, s := range samples {
		if err := s.compare(e); err == nil {
			kept = append(kept, s)
		} else if s.name != betweenBots {
			return nil, err
		}
	}
	return kept, nil
}

func calibrate(e *chunk.Evaluator, samples []sample) error {
	var rounds []chunk.Sample
	for _, s := range samples {
		rounds = append(rounds, s.Sample)
	}
	return e.Calibrate(rounds)
}

// longRound returns the number of ticks that nine in ten of the samples stay within.
func longRound(samples []sample) int {
	if len(samples) == 0 {
		return guessedTicks
	}
	var lengths []int
	for _, s := range samples {
		lengths = append(lengths, len(s.Inputs))
	}
	slices.Sort(lengths)
	return lengths[len(lengths)*9/10]
}

// play returns the rounds that work, and the error of the first that does not.
func play(game world.Definition, players int) (samples []sample, broken error) {
	for round := 0; round < sampleRounds && round-len(samples) < brokenRounds; round++ {
		broken = cmp.Or(broken, search.Catch(func() error {
			setup, err := game.Setup(round)
			if err != nil {
				return err
			}
			seed := uint32(round+1) * 0x9E3779B9
			transcript, err := game.PlayBots(setup, players, seed, uint64(round))
			if err != nil {
				return err
			}
			s, err := load(game, transcript, betweenBots)
			if err == nil {
				samples = append(samples, s)
			}
			return err
		}))
	}
	return samples, broken
}

// recorded returns the rounds in a folder's JSON files. The folder need not exist.
func recorded(game world.Definition, folder string) (samples []sample, err error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if !strings.EqualFold(filepath.Ext(path), ".json") {
			continue
		}
		transcript, err := sim.ReadTranscript(path)
		if err != nil {
			return nil, err
		}
		var s sample
		if err := search.Catch(func() (err error) { s, err = load(game, transcript, path); return err }); err != nil {
			return nil, fmt.Errorf("%s: %w; record it again, or remove it", path, err)
		}
		samples = append(samples, s)
	}
	return samples, err
}
