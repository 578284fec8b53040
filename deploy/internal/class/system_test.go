package class_test

import (
	"fmt"
	"os"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy/internal/class"
)

func TestASystemsClassIsCurrentOrAnError(t *testing.T) {
	library, err := class.System("systems.Move", nil)
	require.NoError(t, err)
	require.Equal(t, "systems.Move", library.Name)
	halt, err := class.System("systems.Halt", nil)
	require.NoError(t, err)
	file, err := os.ReadFile("classes/systems/systems_halt" + class.Extension)
	require.NoError(t, err)
	game := func(index string) fstest.MapFS {
		return fstest.MapFS{"systems.json": {Data: []byte(index)}, "systems/game_own" + class.Extension: {Data: file}}
	}
	entry := func(module, source string) fstest.MapFS {
		return game(fmt.Sprintf(`{"version":1,"systems":{"systems.Move":{"module":%q,"source":%q}}}`, module, source))
	}

	shared, err := class.System("systems.Move", game(`{"version":1}`))
	require.NoError(t, err)
	require.Equal(t, library.Hash, shared.Hash)
	own, err := class.System("systems.Move", entry("game_own", halt.Source))
	require.NoError(t, err)
	require.Equal(t, halt.Hash, own.Hash, "a game's package may be called systems too")

	const cure = "; in the game's module, run `go generate ./...` and then `tickproof compile`"
	for _, c := range []struct {
		own  fstest.MapFS
		want string
	}{
		{entry("game_own", library.Source), "systems.Move: its compiled contract is stale, since its Go or tickproof has changed" + cure},
		{entry("game_other", halt.Source), "systems.Move has no compiled contract" + cure},
		{fstest.MapFS{}, "systems.Move has no compiled contract" + cure},
		{game(`{"version":1,"systems":{"systems.Move":{"refused":"a.go:1:2: why"}}}`), "systems.Move cannot run on chain: a.go:1:2: why"},
		{game(`{"version":1,"pool":"Shots"}`), "systems.Move cannot run on chain: the game has the pool Shots"},
		{game(`{"version":9}`), "upgrade"},
	} {
		_, err := class.System("systems.Move", c.own)
		require.ErrorContains(t, err, c.want)
	}

	_, err = class.System("systems.Fire", nil)
	require.ErrorContains(t, err, "systems.Fire cannot run on chain: systems/weapons.go:")
	_, err = class.System("game.unknown", nil)
	require.ErrorContains(t, err, "game.unknown has no compiled contract"+cure)
}
