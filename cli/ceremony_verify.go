package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/internal/record"
	"github.com/tickproof/tickproof/terms"
)

// An openCeremony is a file whose steps have been checked, and which has those that the user asked for.
type openCeremony struct {
	*circuits.Ceremony
	phase circuits.Phase // the latest
	found []foundStep
}

type foundStep struct {
	Hash terms.Hash `json:"hash"`
	Is   string     `json:"is"`
}

func (a *app) openCeremony(ctx context.Context, path string, has []string) (*openCeremony, error) {
	found := make([]foundStep, len(has))
	for i, hash := range has {
		if err := found[i].Hash.UnmarshalText([]byte(hash)); err != nil {
			return nil, misuse("--has: %w", err)
		}
	}
	a.progress.Begin("checking the contributions")
	c, err := circuits.ReadCeremony(ctx, path)
	if err != nil {
		return nil, err
	}
	phases := c.Phases()
	for i, want := range found {
		if found[i].Is = stepOf(phases, want.Hash); found[i].Is == "" {
			return nil, fmt.Errorf("%s: it has no step with the hash %v: it is an earlier file, or a fork that leaves that step out", path, want.Hash)
		}
	}
	return &openCeremony{c, phases[len(phases)-1], found}, nil
}

// stepOf says which step has a hash, or nothing if none has.
func stepOf(phases []circuits.Phase, hash terms.Hash) string {
	for p, phase := range phases {
		if phase.Start == hash {
			return fmt.Sprintf("the start of phase %d", p+1)
		}
		for i, c := range phase.Contributions {
			if c.Hash == hash {
				return fmt.Sprintf("contribution %d to phase %d, under the name %q", i+1, p+1, c.Name)
			}
		}
		if phase.Hash == hash {
			return fmt.Sprintf("the seal of phase %d", p+1)
		}
	}
	return ""
}

// ceremonyCircuit builds this program's circuit for the game and size that a second phase names. A first has none.
func (a *app) ceremonyCircuit(ctx context.Context, c *openCeremony) (*circuits.Circuit, error) {
	if len(c.Phases()) == 1 {
		return nil, nil
	}
	circuit, err := a.namedCircuit(ctx, c.phase.Game, c.phase.Bits)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Path(), err)
	}
	return circuit, nil
}

// namedCircuit builds the circuit that a file names.
func (a *app) namedCircuit(ctx context.Context, name string, bits int) (*circuits.Circuit, error) {
	g, err := a.game(name)
	if errors.Is(err, errUnknownGame) {
		return nil, fmt.Errorf("%w; use the game's own program", err)
	} else if err != nil {
		return nil, err
	}
	circuit, err := a.circuitOfSize(ctx, g, bits)
	if errors.Is(err, errChunkSize) {
		return nil, fmt.Errorf("it is for another version of %s, as for this one %w", g.Name, err)
	}
	return circuit, err
}

func (a *app) verifyCeremony(ctx context.Context, c *openCeremony, o ceremonyOptions) (report, error) {
	want, file, err := wantedKey(string(o.key))
	switch {
	case err != nil:
		return nil, err
	case o.key != "" && (len(c.Phases()) == 1 || !c.phase.Sealed()):
		return nil, fmt.Errorf("%s: it has made no key, as its second phase is not sealed", c.Path())
	case file != nil && file.Ceremony().Hash != c.Hash():
		return nil, fmt.Errorf("%s: by its own label, it is not from the ceremony in %s", o.key, c.Path())
	}
	circuit, err := a.ceremonyCircuit(ctx, c)
	if err != nil {
		return nil, err
	}
	keys, err := c.Verify(ctx, circuit, a.progress.Report)
	if err != nil {
		return nil, err
	}
	r := a.ceremonyReport(c.Ceremony, "The file is sound. It cannot show who contributed, or that a beacon's value is the true one:\n"+
		"compare the hashes and values below with the published ones.")
	if r.Found = c.found; keys == nil {
		return r, nil
	}
	made := keys.VerifyingKey()
	switch r.Key = made.Hash(); {
	case o.key != "" && want != r.Key:
		return nil, fmt.Errorf("%s: it is sound, but it made the key %v, not %v", c.Path(), r.Key, want)
	case file != nil && (file.Ceremony() != made.Ceremony() || file.Circuit() != made.Circuit()):
		return nil, fmt.Errorf("%s: it is the ceremony's key, but its label misstates the circuit or the contributions", o.key)
	case o.key != "":
		r.Found = append(r.Found, foundStep{want, "the key that it made"})
	}
	return r, nil
}

// wantedKey reads --key, which is a hash or a file.
func wantedKey(given string) (hash terms.Hash, file *circuits.VerifyingKey, err error) {
	if given == "" {
		return hash, nil, nil
	}
	if strings.HasPrefix(strings.ToLower(given), "0x") && !exists(given) {
		if err := hash.UnmarshalText([]byte(given)); err != nil {
			return hash, nil, misuse("--key: %w", err)
		}
		return hash, nil, nil
	}
	data, err := record.Load(given)
	if file = new(circuits.VerifyingKey); err == nil {
		if err = file.UnmarshalBinary(data); err == nil {
			return file.Hash(), file, nil
		}
		err = fmt.Errorf("%s: %w", given, err)
	}
	return hash, nil, fmt.Errorf("%w; give --key a key's hash, or a verifying.key", err)
}
