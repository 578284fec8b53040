package sim

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/internal/strict"
)

// ParseTranscript reads a transcript. An error gives the place and the cause.
func ParseTranscript(data []byte) (*Transcript, error) {
	if len(data) > MaxTranscriptBytes {
		return nil, fmt.Errorf("it is larger than %d MiB, the limit for a transcript", MaxTranscriptBytes>>20)
	}
	members, err := strict.Members(data)
	if err != nil {
		return nil, err
	}
	t := new(Transcript)
	// The format is first, since a newer one may change all the rest.
	for _, part := range []struct {
		key      string
		read     func(*strict.Reader) error
		optional bool
	}{
		{key: "format", read: readFormat},
		{key: "game", read: t.readGame},
		{key: "seed", read: t.readSeed},
		{key: "inputs", read: t.readInputs},
		{key: "hashes", read: t.readHashes, optional: true},
	} {
		i := slices.IndexFunc(members, func(m strict.Member) bool { return strict.SameKey(m.Key, part.key) })
		if i >= 0 {
			err = part.read(strict.NewReader(members[i].Value))
		} else if !part.optional {
			err = missingKey(part.key, members)
		}
		if err != nil {
			return nil, err
		}
	}
	t.Setup = setupOf(members)
	return t, nil
}

// missingKey lists the keys that are there, since one of them may be misspelt.
func missingKey(key string, members []strict.Member) error {
	var keys []string
	for _, m := range members {
		keys = append(keys, m.Key)
	}
	return fmt.Errorf("a transcript needs the key %q; this one has %.200s", key, fmt.Sprintf("%q", keys))
}

func setupOf(members []strict.Member) []byte {
	var fields []string
	for _, m := range members {
		if !IsTranscriptKey(m.Key) {
			fields = append(fields, fmt.Sprintf("%s:%s", compact(m.Key), compact(m.Value)))
		}
	}
	return []byte("{" + strings.Join(fields, ",") + "}")
}

func readFormat(r *strict.Reader) error {
	format, err := r.Integer(1, math.MaxInt32)
	if err == nil && format > transcriptFormat {
		err = fmt.Errorf("%d is newer than this program, which reads format %d; upgrade it", format, transcriptFormat)
	}
	return strict.At("format", err)
}

func (t *Transcript) readGame(r *strict.Reader) (err error) {
	t.Game, err = r.Text()
	return strict.At("game", err)
}

func (t *Transcript) readSeed(r *strict.Reader) error {
	seed, err := r.Integer(0, math.MaxUint32)
	t.Seed = uint32(seed)
	return strict.At("seed", err)
}

func (t *Transcript) readInputs(r *strict.Reader) error {
	if err := r.BeginList(); err != nil {
		return strict.At("inputs", err)
	}
	for tick := 0; r.More(); tick++ {
		if tick == MaxTicks {
			return fmt.Errorf("inputs: there are more than %d ticks, the limit for a transcript", MaxTicks)
		}
		row, err := readRow(r, tick)
		if err != nil {
			return err
		}
		t.Inputs = append(t.Inputs, row)
	}
	return nil
}

func readRow(r *strict.Reader, tick int) (row [][]int64, err error) {
	if err := r.BeginList(); err != nil {
		return nil, fmt.Errorf("tick %d: %w", tick, err)
	}
	for player := 0; r.More(); player++ {
		if player == MaxPlayers {
			return nil, fmt.Errorf("tick %d: there are more than %d players, the limit for a transcript", tick, MaxPlayers)
		}
		input, err := readInput(r)
		if err != nil {
			return nil, fmt.Errorf("tick %d, player %d: %w", tick, player, err)
		}
		row = append(row, input)
	}
	return row, nil
}

func readInput(r *strict.Reader) ([]int64, error) {
	if r.Null() {
		return nil, nil
	}
	if err := r.BeginList(); err != nil {
		return nil, err
	}
	input := []int64{}
	for r.More() {
		if len(input) == MaxInputValues {
			return nil, fmt.Errorf("there are more than %d values, the limit for an input", MaxInputValues)
		}
		n, err := r.Integer(math.MinInt64, math.MaxInt64)
		if err != nil {
			return nil, err
		}
		input = append(input, n)
	}
	return input, nil
}

func (t *Transcript) readHashes(r *strict.Reader) error {
	err := r.Object("hashes", func(key string) error {
		tick, err := strconv.Atoi(key)
		if err != nil || tick < 0 || strconv.Itoa(tick) != key {
			return fmt.Errorf("hashes: the key %.40q is not a tick", key)
		}
		c, err := readCheckpoint(r, tick, len(t.Inputs))
		t.Hashes = append(t.Hashes, c)
		return strict.At("hashes."+key, err)
	})
	slices.SortFunc(t.Hashes, func(a, b Checkpoint) int { return a.Tick - b.Tick })
	return err
}

func readCheckpoint(r *strict.Reader, tick, last int) (Checkpoint, error) {
	c := Checkpoint{Tick: tick}
	if tick > last {
		return c, fmt.Errorf("the inputs stop earlier, at tick %d; restore them, or remove the later hashes", last)
	}
	text, err := r.Text()
	if err == nil {
		err = c.Hash.UnmarshalText([]byte(text))
	}
	return c, err
}
