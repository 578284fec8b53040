package starknet

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/internal/class"
	"github.com/tickproof/tickproof/deploy/ledgertest"
	"github.com/tickproof/tickproof/deploy/starknet/internal/abi"
	starter "github.com/tickproof/tickproof/examples/starter/game/circuit"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// What a changed class would do to the games that are deployed, and how to prevent it.
const (
	ofAGame = `Every game deployed with the released class would be unknown to this client: its matches could be
neither read nor settled. Before you pin the new hash:
  1. keep the released hashes of the game class and of its verifier or middleware, as a pair;
  2. have examine take that class, and authenticate work out the address from that pair;
  3. keep writing its calldata and reading its answers and events, in internal/abi and internal/verifier;
  4. leave testdata/deployed as it is, and add the new deployments with -run EarlierDeployments -record.`

	ofAPart = `Games deployed with the released class would still be read, but CheckGame would refuse them, so nobody
could join one. Before you pin the new hash, keep the released hash of every class that has changed, and have
CheckGame take the addresses that those give as well.`

	ofTheDeployer = `No game's address depends on it, so earlier deployments are safe: pin the new hash.`
)

func TestTheReleasedClassesHaveNotChanged(t *testing.T) {
	// These two stand for all that their generators write.
	component := func() (*class.Class, error) { return class.Component(world.TypeFor[components.Position](), nil) }
	system := func() (*class.Class, error) { return class.System("systems.Gravity", nil) }

	for _, pin := range []struct {
		class        func() (*class.Class, error)
		hash, remedy string
	}{
		{class.Game, "0x031d73b2275e59a9fe3d16ed2ce37d384040f2f2e847c9cc8c4e0c870d72757d", ofAGame},
		{class.Verifier, "0x049eb90c339cf99e95b27c7b85b7c523f2ea5966d19608523b06ebcfe96caefa", ofAGame},
		{class.TurnGame, "0x078a8a2ef3df5f1bb3434bfce815e2319385766c3f0b0ededd39935de50aa9f3", ofAGame},
		{class.Middleware, "0x07b4e7967afe300462827f6550296df216f4e6afedd493d18e087f84a97031ec", ofAGame},
		{class.ProvedSystem, "0x0162a41a50d8d6e1260a0c8a161b8ea9828109dd8fb31b52ea9d4393c280747b", ofAPart},
		{component, "0x0287f587dd263fd60f8e7b116cb7c4c32e98ed40325e2feaedb3453dd963d620", ofAPart},
		{system, "0x049af106cec804107c03878bcde54c2f7f7994f817e14d3de6d33c63bcfea0f2", ofAPart},
		{class.Deployer, "0x05ec6b7c5613b7083a3e6e8a753aa39a0591c3aa28d3b03ef87a2c529e525c6d", ofTheDeployer},
	} {
		c, err := pin.class()
		require.NoError(t, err)
		if c.Hash.String() != pin.hash {
			t.Errorf("the class of %s is now %v, but was released as %s.\n%s", c.Name, c.Hash, pin.hash, pin.remedy)
		}
	}
}

var record = flag.Bool("record", false, "add this release's deployments to "+deployedDir)

const deployedDir = "testdata/deployed"

// A deployed game is what a chain keeps of it for good.
type deployed struct {
	Address    terms.Felt   `json:"address"`
	Components []terms.Felt `json:"components"`
	Systems    []terms.Felt `json:"systems"`
	Described  []terms.Felt `json:"described"`
}

// A game is known by working its address out again, so more than its class must stay as it is.
func TestEarlierDeploymentsAreStillGames(t *testing.T) {
	if *record {
		recordDeployments(t)
	}
	paths, err := filepath.Glob(deployedDir + "/*.json")
	require.NoError(t, err)
	onChain := map[bool]bool{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		var d deployed
		require.NoError(t, json.Unmarshal(data, &d))
		g, err := authenticate(d.Address, abi.Wiring{Components: d.Components, Systems: d.Systems}, d.Described)
		if assert.NoError(t, err, `The game in %s, and every one deployed like it, would be unknown to this client. Its address follows from the
classes, the key's file and hash, the JSON of world.Description and world.Schedule, and the constructor's arguments
in internal/abi. Keep the earlier form of whichever has changed for earlier games, and do not edit the file.`, path) {
			onChain[g.OnChain()] = true
		}
	}
	if !t.Failed() {
		require.Len(t, onChain, 2, "%s needs a proved game and one on chain", deployedDir)
	}
}

func recordDeployments(t *testing.T) {
	program, keys, err := ledgertest.Game()
	require.NoError(t, err)
	proved, err := deploy.NewRegistration(program, keys.VerifyingKey())
	require.NoError(t, err)
	onChain, err := OnChain(starter.Program)
	require.NoError(t, err)

	for _, r := range []deploy.Registration{proved, onChain} {
		b, err := draw(r)
		require.NoError(t, err)
		described, err := abi.Describe(r)
		require.NoError(t, err)
		data, err := json.MarshalIndent(deployed{b.game.Address, addresses(b.components), addresses(b.systems), described}, "", " ")
		require.NoError(t, err)
		name := fmt.Sprintf("%s-%.10s.json", r.Description.Name, b.game.Address)
		require.NoError(t, os.MkdirAll(deployedDir, 0o750))
		require.NoError(t, os.WriteFile(filepath.Join(deployedDir, name), append(data, '\n'), 0o600))
	}
}
