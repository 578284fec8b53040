package starknet_test

import (
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/generate"
	"github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/deploy/internal/awkward"
	"github.com/tickproof/tickproof/deploy/internal/class"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/internal/felts"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A componentNode has accounts that stand in for games.
type componentNode struct {
	devnet *devnet.Devnet
	node   *node.Node
	games  []node.Account
}

func componentStart(t *testing.T) componentNode {
	d := devnet.Start(t)
	n, err := node.Dial(t.Context(), d.URL)
	require.NoError(t, err)
	t.Cleanup(n.Close)
	games, err := n.Predeployed(t.Context())
	require.NoError(t, err)
	return componentNode{d, n, games}
}

type componentContract struct {
	componentNode
	address terms.Felt
	leaves  []componentLeaf
}

// deploy takes the library's class, or else compiles one as a game would.
func (n componentNode) deploy(t *testing.T, kind world.Type) componentContract {
	c, err := class.Component(kind, nil)
	if err != nil {
		c = componentCompile(t, kind)
	}
	sender := n.node.Sender(n.games[0])
	_, err = sender.Declare(t.Context(), c)
	require.NoError(t, err)
	address, call := node.Deployment(c.Hash, terms.Felt{}, nil)
	_, err = sender.Invoke(t.Context(), call)
	require.NoError(t, err)
	return componentContract{n, address, componentLeaves(kind)}
}

func componentCompile(t *testing.T, kind world.Type) *class.Class {
	if err := class.FindTools(); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	project := class.Own(filepath.Join(t.TempDir(), "cairo"))
	files, err := project.Files([]world.Type{kind})
	require.NoError(t, err)
	require.NoError(t, generate.Files(files).Write())
	targets, err := project.Targets()
	require.NoError(t, err)
	compiled, err := targets[0].Compile(t.Context())
	require.NoError(t, err)
	require.NoError(t, compiled.Write(targets[0].Path))
	c, err := class.Component(kind, os.DirFS(project.Classes))
	require.NoError(t, err)
	return c
}

// A componentKey says whose value is meant.
type componentKey struct{ game, instance, entity int }

func (c componentContract) call(function string, k componentKey, value []terms.Felt) node.Call {
	key := []terms.Felt{c.games[k.game].Address, terms.NewFelt(uint64(k.instance)), terms.NewFelt(uint64(k.entity))}
	return node.Call{To: c.address, Function: function, Data: append(key, value...)}
}

func (c componentContract) set(t *testing.T, k componentKey, value []terms.Felt) node.Receipt {
	receipt, err := c.node.Sender(c.games[k.game]).Invoke(t.Context(), c.call("set", k, value))
	require.NoError(t, err)
	return receipt
}

// get returns nil for None.
func (c componentContract) get(t *testing.T, k componentKey) []terms.Felt {
	option, err := c.node.Call(t.Context(), c.call("get", k, nil))
	require.NoError(t, err)
	if !option[0].IsZero() {
		require.Len(t, option, 1)
		return nil
	}
	return option[1:]
}

// slots counts those of the contract that a transaction changed.
func (c componentContract) slots(t *testing.T, r node.Receipt) int {
	update := c.devnet.Do(t, "starknet_getStateUpdate", map[string]any{"block_id": map[string]any{"block_number": r.Block}})
	for _, diff := range update.(map[string]any)["state_diff"].(map[string]any)["storage_diffs"].([]any) {
		address, err := terms.ParseFelt(diff.(map[string]any)["address"].(string))
		require.NoError(t, err)
		if address == c.address {
			return len(diff.(map[string]any)["storage_entries"].([]any))
		}
	}
	return 0
}

type componentLeaf struct {
	bits   uint
	signed bool
}

func componentLeaves(t world.Type) (leaves []componentLeaf) {
	switch {
	case t.Element != nil:
		return slices.Repeat(componentLeaves(*t.Element), t.Len)
	case t.Members != nil || strings.Contains(t.Name, "."):
		for _, m := range t.Members {
			leaves = append(leaves, componentLeaves(m.Type)...)
		}
		return leaves
	case t.Name == "bool":
		return []componentLeaf{{1, false}}
	}
	bits, err := strconv.Atoi(strings.TrimLeft(t.Name, "uint"))
	if err != nil {
		bits = 64
	}
	return []componentLeaf{{uint(bits), t.Name[0] == 'i'}}
}

// above returns the number that lies so far above the least of the leaf's type, as a felt.
func (l componentLeaf) above(by *big.Int) terms.Felt {
	n := new(big.Int).Set(by)
	if l.signed {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), l.bits-1))
	}
	return felts.FromBig(n)
}

func (l componentLeaf) size() *big.Int  { return new(big.Int).Lsh(big.NewInt(1), l.bits) }
func (l componentLeaf) min() terms.Felt { return l.above(new(big.Int)) }
func (l componentLeaf) max() terms.Felt { return l.above(new(big.Int).Sub(l.size(), big.NewInt(1))) }

func (c componentContract) value(leaf func(componentLeaf) terms.Felt) []terms.Felt {
	value := []terms.Felt{}
	for _, l := range c.leaves {
		value = append(value, leaf(l))
	}
	return value
}

func (c componentContract) random(seed uint64) []terms.Felt {
	r := rand.New(rand.NewPCG(seed, 0))
	return c.value(func(l componentLeaf) terms.Felt { return l.above(new(big.Int).SetUint64(r.Uint64() >> (64 - l.bits))) })
}

// roundTrip writes each value over the last, and requires that the first fills no more slots than its bits need.
func (c componentContract) roundTrip(t *testing.T) {
	key, bits := componentKey{entity: 65535}, 1
	for _, l := range c.leaves {
		bits += int(l.bits)
	}
	require.Nil(t, c.get(t, key))
	greatest := c.value(componentLeaf.max)
	require.Equal(t, (bits+250)/251, c.slots(t, c.set(t, key, greatest)))
	require.Equal(t, greatest, c.get(t, key))
	for _, value := range [][]terms.Felt{c.value(componentLeaf.min), c.random(1), make([]terms.Felt, len(c.leaves))} {
		c.set(t, key, value)
		require.Equal(t, value, c.get(t, key))
	}
}

func (c componentContract) refuses(t *testing.T, sender int, call node.Call, reason string) {
	t.Helper()
	_, err := c.node.Sender(c.games[sender]).Invoke(t.Context(), call)
	var revert *node.Revert
	require.ErrorAs(t, err, &revert)
	require.Equal(t, reason, revert.Reason)
}

func TestComponentContracts(t *testing.T) {
	n := componentStart(t)

	t.Run("every integer", func(t *testing.T) {
		c := n.deploy(t, world.TypeFor[awkward.Integers]())
		c.roundTrip(t)
		for i, l := range c.leaves {
			for _, outside := range []terms.Felt{l.above(big.NewInt(-1)), l.above(l.size())} {
				value := c.random(2)
				value[i] = outside
				c.refuses(t, 0, c.call("set", componentKey{}, value), "Failed to deserialize param #4")
			}
		}
		c.refuses(t, 0, c.call("set", componentKey{}, c.random(2)[1:]), "Failed to deserialize param #4")
		require.Nil(t, c.get(t, componentKey{}))
	})

	t.Run("long arrays", func(t *testing.T) { n.deploy(t, world.TypeFor[components.Terrain]()).roundTrip(t) })

	t.Run("games, instances and entities are apart", func(t *testing.T) {
		c := n.deploy(t, world.TypeFor[components.Position]())
		keys := []componentKey{{0, 1, 2}, {1, 1, 2}, {0, 2, 2}, {0, 1, 3}, {0, 2, 1}}
		for i, key := range keys {
			require.Nil(t, c.get(t, key))
			require.Equal(t, 1, c.slots(t, c.set(t, key, c.random(uint64(i)))))
		}
		c.refuses(t, 1, c.call("set", keys[0], c.random(9)), "not your game")
		for i, key := range keys {
			require.Equal(t, c.random(uint64(i)), c.get(t, key))
		}
	})
}
