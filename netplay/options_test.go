package netplay_test

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/games/rink"
	"github.com/tickproof/tickproof/netplay"
	"github.com/tickproof/tickproof/netplay/internal/simnet"
)

func TestNewSaysWhatIsWrong(t *testing.T) {
	type (
		game   = netplay.Game[*tally]
		config = netplay.Options
	)
	for want, change := range map[string]func(g *game, c *config){
		"Options.Members has 1 players":                  func(_ *game, c *config) { c.Members = c.Members[:1] },
		"Options.Members has 9 players":                  func(_ *game, c *config) { *c = plan{players: 9}.config(0) },
		"Options.Members has 17, and the limit is 16":    func(_ *game, c *config) { c.Members = make([]netplay.Member, 17) },
		"Members[3] is a player after one who is not":    func(_ *game, c *config) { c.Members[3].Role = netplay.Player },
		"Members[3] is a second referee":                 func(_ *game, c *config) { c.Members[3].Role = netplay.Referee },
		"Members[3] has role 7":                          func(_ *game, c *config) { c.Members[3].Role = 7 },
		"Members[2] has the key of member 1":             func(_ *game, c *config) { c.Members[2].Key = c.Members[1].Key },
		"member 1: its key cannot be used":               func(_ *game, c *config) { c.Members[1].Key = netplay.PublicKey{} },
		"Options.Self 4 is outside 0..3":                 func(_ *game, c *config) { c.Self = 4 },
		"Options.Key is empty":                           func(_ *game, c *config) { c.Key = netplay.PrivateKey{} },
		"Options.Key is not that of member 0":            func(_ *game, c *config) { c.Key = keys[1] },
		"Options.Delay 61 is outside 0..60":              func(_ *game, c *config) { c.Delay = 61 },
		"Options.Rate -1 is outside 1..1000":             func(_ *game, c *config) { c.Rate = -1 },
		"Options.Timeout 1s is outside 2s..24h":          func(g *game, c *config) { g.Rate, c.Timeout = 1, time.Second },
		"Options.Played needs an Epoch":                  func(_ *game, c *config) { c.Played = [][]int64{{0, 0}} },
		"member 3 is a spectator":                        func(_ *game, c *config) { c.Self, c.Key, c.Played = 3, keys[3], [][]int64{{0, 0}} },
		"Options.Played[0] has 1 values; want 2":         func(_ *game, c *config) { c.Epoch, c.Played = 1, [][]int64{{0}} },
		"Options.Played[0]: field 0: 10 is outside 0..9": func(_ *game, c *config) { c.Epoch, c.Played = 1, [][]int64{{10, 0}} },
		"Options.Played has 2 inputs":                    func(g *game, c *config) { g.Limit, c.Epoch, c.Played = 1, 1, make([][]int64, 2) },
		"needs all of Clone":                             func(g *game, _ *config) { g.Hash = nil },
		"Game.Limit 216001 is outside":                   func(g *game, _ *config) { g.Limit = 216_001 },
		"the game has 1 seats":                           func(g *game, _ *config) { g.Seats = 1 },
		"input field 0: the range 1..0 is empty":         func(g *game, _ *config) { g.Input[0] = netplay.Range{Min: 1} },
		"takes 258 bits, and a packet has room for 256":  func(g *game, _ *config) { g.Input = slices.Repeat([]netplay.Range{{Max: 3}}, 129) },
	} {
		g, c := tallyGame(1), plan{referee: true, spectators: 1}.config(0)
		change(&g, &c)
		_, err := netplay.New(g, c, simnet.New(0, 4, lan).Port(0))
		require.ErrorContains(t, err, want)
	}
	_, err := netplay.New(tallyGame(1), plan{}.config(0), nil)
	require.ErrorContains(t, err, "needs a Transport")
}

func TestWorldNeedsAFreshRoundForThesePlayers(t *testing.T) {
	_, err := netplay.New(worldGame(t, &rink.Game, "", 3), plan{}.config(0), simnet.New(0, 2, lan).Port(0))
	require.ErrorContains(t, err, "booted for 3 players, and Options.Members has 2")
	game := worldGame(t, &duel.Game, "", 2)
	game.Start.Step(make([]int64, 2*len(game.Input)))
	_, err = netplay.World(&duel.Game, game.Start)
	require.ErrorContains(t, err, "is at tick 1")
	_, err = netplay.World(&duel.Game, nil)
	require.ErrorContains(t, err, "World needs")
}

func TestAPublicKeyIsText(t *testing.T) {
	key := netplay.NewPrivateKey().Public()
	require.NotEqual(t, key, netplay.NewPrivateKey().Public())
	data, err := json.Marshal(key)
	require.NoError(t, err)
	var read netplay.PublicKey
	require.NoError(t, json.Unmarshal([]byte(strings.ToUpper(string(data))), &read))
	require.Equal(t, key, read)
	require.ErrorContains(t, read.UnmarshalText([]byte("abcd")), "want 64 hexadecimal digits")
}

func TestAPrivateKeyNeverPrints(t *testing.T) {
	seed := [32]byte(slices.Repeat([]byte{171}, 32))
	key := netplay.KeyFrom(seed)
	hidden := struct{ key netplay.PrivateKey }{key}
	for _, verb := range []string{"%v", "%+v", "%#v", "%x", "%d", "%s"} {
		text := fmt.Sprintf(verb+verb, netplay.Options{Key: key}, hidden)
		for _, leak := range []string{hex.EncodeToString(seed[:4]), "171 171", "0xab, 0xab"} {
			require.NotContains(t, text, leak)
		}
	}
	require.Equal(t, "private key of "+key.Public().String(), slog.AnyValue(key).Resolve().String())
	_, err := json.Marshal(netplay.Options{Key: key})
	require.Error(t, err)
}
