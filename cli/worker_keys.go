package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/cli/internal/home"
	"github.com/tickproof/tickproof/cli/internal/manifest"
	"github.com/tickproof/tickproof/prover"
	"github.com/tickproof/tickproof/terms"
)

// workerKeys loads those of the deployment, and any others of the home's that chunks are waiting for, as after an upgrade.
func (a *app) workerKeys(ctx context.Context, queue *prover.Queue, g game, only terms.Hash) ([]*circuits.Keys, error) {
	h, err := a.home()
	if err != nil {
		return nil, err
	}
	bits, err := a.bits()
	if err != nil {
		return nil, err
	}
	recorded, waiting, err := a.keysInUse(ctx, queue, g)
	if err != nil {
		return nil, err
	}
	ring := &keyring{app: a, home: h, game: g, circuits: map[int]*circuits.Circuit{}}
	switch {
	case only != (terms.Hash{}):
		known := append(slices.Concat(recorded, waiting), prover.KeyID{Key: only, Bits: bits})
		err = ring.require(ctx, "--key names", known[slices.IndexFunc(known, func(id prover.KeyID) bool { return id.Key == only })])
	case recorded != nil:
		if err = ring.require(ctx, a.manifestPath()+" has", recorded...); err == nil {
			_, err = ring.load(ctx, waiting)
		}
	case waiting != nil:
		err = ring.require(ctx, "the queue's chunks need", waiting...)
	default:
		err = ring.preferred(ctx, bits)
	}
	return ring.keys, err
}

// keysInUse returns those of the game's current deployment on each chain, and those that the queue's chunks need.
func (a *app) keysInUse(ctx context.Context, queue *prover.Queue, g game) (recorded, waiting []prover.KeyID, err error) {
	if a.manifestFlag != "" && !exists(a.manifestPath()) {
		return nil, nil, fmt.Errorf("%s: there is no such manifest; copy it from where the game was deployed, or give --key", a.manifestPath())
	}
	m, err := manifest.Read(a.manifestPath())
	if err != nil {
		return nil, nil, err
	}
	for _, chain := range slices.Sorted(maps.Keys(m.Chains)) {
		if d, found := m.Current(chain, g.Name); found {
			recorded = append(recorded, prover.KeyID{Game: g.Name, Bits: d.ChunkBits, Circuit: d.Circuit, Key: d.Key})
		}
	}
	stats, err := queue.Stats(ctx)
	for _, d := range stats.Demands {
		if d.Game == g.Name {
			waiting = append(waiting, d.KeyID)
		}
	}
	return recorded, waiting, err
}

// A keyring is the keys of one game that a worker has loaded.
type keyring struct {
	app      *app
	home     home.Home
	game     game
	circuits map[int]*circuits.Circuit // by size
	keys     []*circuits.Keys
}

func (r *keyring) circuit(ctx context.Context, bits int) (c *circuits.Circuit, err error) {
	if c = r.circuits[bits]; c == nil {
		c, err = r.app.circuitOfSize(ctx, r.game, bits)
		r.circuits[bits] = c
	}
	return c, err
}

// load adds those that the home has, and returns those that are for this version of the game but missing.
func (r *keyring) load(ctx context.Context, wanted []prover.KeyID) (missing []terms.Hash, err error) {
	for _, id := range wanted {
		if slices.ContainsFunc(r.keys, func(k *circuits.Keys) bool { return k.VerifyingKey().Hash() == id.Key }) {
			continue
		}
		c, err := r.circuit(ctx, id.Bits)
		if errors.Is(err, errChunkSize) || err == nil && c.Hash() != cmp.Or(id.Circuit, c.Hash()) {
			continue
		} else if err != nil {
			return nil, err
		}
		if _, err := r.home.Keys().Find(c.Hash(), id.Key); !spoilt(err) && !r.home.CanProve(c, id.Key) {
			missing = append(missing, id.Key)
			continue
		}
		keys, err := r.home.Keys().Load(ctx, c, id.Key, r.app.progress.Report)
		if err != nil {
			return nil, err
		}
		r.keys = append(r.keys, keys)
	}
	return missing, nil
}

// require fails unless the home has one of these.
func (r *keyring) require(ctx context.Context, source string, wanted ...prover.KeyID) error {
	missing, err := r.load(ctx, wanted)
	switch {
	case err != nil:
		return err
	case r.keys != nil:
		for _, key := range missing {
			r.app.progress.Say("warning: %s the key %v too, which this home lacks", source, key)
		}
		return nil
	case missing == nil:
		return fmt.Errorf("%s the key %v, which is for another version of %s than this program's; run the version that was deployed. %s", source, wanted[0].Key, r.game.Name, versionNote)
	}
	return fmt.Errorf("%s the key %v for %s, which the home %s lacks.\n%s", source, missing[0], r.game.Name, r.home.Dir, r.advice("--key", missing[0].String()))
}

// preferred is for when nothing says which keys are wanted. The worker warns if chunks come for others.
func (r *keyring) preferred(ctx context.Context, bits int) error {
	c, err := r.circuit(ctx, bits)
	if err != nil {
		return err
	}
	key, err := r.home.Keys().VerifyingKey(c)
	if errors.Is(err, circuits.ErrNoKeys) {
		return fmt.Errorf("the home %s has no keys for %s, and a worker makes none.\n%s", r.home.Dir, r.game.Name, r.advice())
	} else if err != nil {
		return err
	}
	r.app.progress.Say("warning: no manifest has %s and no chunk is waiting, so nothing shows that these keys are the deployment's; give --manifest or --key", r.game.Name)
	return r.require(ctx, "the home prefers", prover.KeyID{Bits: bits, Key: key.Hash()})
}

func (r *keyring) advice(flags ...string) string {
	return fmt.Sprintf("Have the home that deployed the game run `keys export FILE`, and here run `%s`",
		r.app.command(append([]string{"keys", "import", "FILE"}, flags...)...))
}
