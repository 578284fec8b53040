// Package manifest is the file that says where a project's games are deployed. It holds no URL and no secret.
package manifest

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/internal/record"
	"github.com/tickproof/tickproof/internal/strict"
	"github.com/tickproof/tickproof/terms"
)

// File is a manifest's usual name.
const File = "tickproof.deployments.json"

const kind = "manifest"

// A Manifest has deployments by chain and by game. The last of a game's in either mode is its current one in that mode.
type Manifest struct {
	Chains map[string]map[string][]Deployment `json:"chains"`
}

// A Deployment is one version of a game on one chain.
type Deployment struct {
	Address     terms.Felt              `json:"address"`
	Block       uint64                  `json:"block"`
	OnChain     bool                    `json:"onChain,omitempty"` // its systems run in transactions, and it has no circuit
	Key         terms.Hash              `json:"key"`               // the hash of its verifying key; on chain, of its rules
	Development bool                    `json:"development"`
	Ceremony    circuits.CeremonyRecord `json:"ceremony,omitzero"`
	Circuit     terms.Hash              `json:"circuit,omitzero"`
	ChunkBits   int                     `json:"chunkBits,omitempty"`
	Contracts   []Contract              `json:"contracts,omitempty"`
}

// A Contract is one of a deployment's contracts.
type Contract struct {
	Role    string     `json:"role"` // "game", "verifier", "middleware", "component" or "system"
	Name    string     `json:"name"`
	Class   terms.Felt `json:"class"`
	Address terms.Felt `json:"address"`
}

// Read reads a manifest. One that does not exist is empty.
func Read(path string) (Manifest, error) {
	data, err := record.Load(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Manifest{}, nil
	} else if err != nil {
		return Manifest{}, err
	}
	m, err := parse(data)
	if err != nil && !errors.Is(err, record.ErrNewer) {
		err = fmt.Errorf("%w; mend the manifest, or restore it from version control", err)
	}
	return m, strict.At(path, err)
}

func parse(data []byte) (m Manifest, err error) {
	if err := record.Parse(data, kind, &m); err != nil {
		return Manifest{}, err
	}
	if err := refuseRepeats(data); err != nil {
		return Manifest{}, err
	}
	for chain, games := range m.Chains {
		for game, deployments := range games {
			for i, d := range deployments {
				hasCircuit := d.Circuit != (terms.Hash{}) && d.ChunkBits >= 1 && d.ChunkBits <= circuits.MaxBits
				if d.Address.IsZero() || d.Key == (terms.Hash{}) || hasCircuit == d.OnChain {
					return Manifest{}, fmt.Errorf("chains: %.80q: %.40q[%d]: want an address, a key, and either onChain or a circuit with chunkBits from 1 to %d",
						chain, game, i, circuits.MaxBits)
				}
			}
		}
	}
	return m, nil
}

// refuseRepeats finds a chain or a game that a merge left there twice, as reading it would drop deployments.
func refuseRepeats(data []byte) error {
	members, err := strict.Members(data)
	if chains, _ := record.Take(members, "chains"); err == nil && chains != nil {
		members, err = strict.Members(chains)
		for _, chain := range members {
			if _, err := strict.Members(chain.Value); err != nil {
				return fmt.Errorf("chains: %.80q: %w", chain.Key, err)
			}
		}
	}
	return strict.At("chains", err)
}

// Current returns the deployment on which a game's new proved matches open.
func (m Manifest) Current(chain, game string) (Deployment, bool) { return m.last(chain, game, false) }

// CurrentOnChain returns the deployment on which a game's new matches on chain open.
func (m Manifest) CurrentOnChain(chain, game string) (Deployment, bool) {
	return m.last(chain, game, true)
}

func (m Manifest) last(chain, game string, onChain bool) (Deployment, bool) {
	for _, d := range slices.Backward(m.Chains[chain][game]) {
		if d.OnChain == onChain {
			return d, true
		}
	}
	return Deployment{}, false
}

// All returns every deployment of every game on a chain, each game's latest first.
func (m Manifest) All(chain string) (all []Deployment) {
	for _, game := range slices.Sorted(maps.Keys(m.Chains[chain])) {
		all = append(all, m.Chains[chain][game]...)
	}
	slices.Reverse(all)
	return all
}

// Add makes a deployment its game's current one in a manifest's file, and keeps those at other
// addresses. It writes nothing if the file says so already. Writers must take turns.
func Add(path, chain, game string, d Deployment) (changed bool, err error) {
	m, err := Read(path)
	if current, _ := m.last(chain, game, d.OnChain); err != nil || reflect.DeepEqual(current, d) {
		return false, err
	}
	if m.Chains == nil {
		m.Chains = map[string]map[string][]Deployment{}
	}
	if m.Chains[chain] == nil {
		m.Chains[chain] = map[string][]Deployment{}
	}
	earlier := slices.DeleteFunc(m.Chains[chain][game], func(e Deployment) bool { return e.Address == d.Address })
	m.Chains[chain][game] = append(earlier, d)
	if _, err := os.Stat(path); err == nil {
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return false, err
		}
	}
	return true, record.Write(path, kind, m, 0o644)
}
