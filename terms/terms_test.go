package terms_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/NethermindEth/juno/core/felt"
	"github.com/NethermindEth/starknet.go/curve"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/terms"
)

// offCurve is no point's x.
var offCurve = terms.PublicKey{Felt: terms.NewFelt(5)}

func fixture() terms.Terms {
	return terms.Terms{
		Game:      terms.NewFelt(0xa),
		Key:       terms.Hash{31: 0xb},
		Seats:     []terms.Seat{{Key: first.Public()}, {Key: second.Public(), Account: terms.NewFelt(0xc)}},
		Referee:   referee.Public(),
		Starts:    []terms.Hash{{0: 0x20, 31: 1}, {15: 2, 31: 3}},
		Deadlines: terms.Deadlines{JoinBy: 1_800_000_000, Play: 600, Prove: 900, Secret: 60},
		Nonce:     terms.NewFelt(0xd),
	}
}

// poseidon hashes felts given as text, with starknet.go.
func poseidon(texts ...string) terms.Felt {
	var felts []*felt.Felt
	for _, text := range texts {
		felts = append(felts, must(new(felt.Felt).SetString(text)))
	}
	return fromJuno(curve.PoseidonArray(felts...))
}

func short(text string) string { return new(felt.Felt).SetBytes([]byte(text)).String() }

func TestInstanceID(t *testing.T) {
	require.NoError(t, fixture().Validate())
	id := fixture().ID()
	require.Equal(t, fixture().Game, id.Game)
	require.Equal(t, poseidon(short("tickproof.terms.1"), "0xa", "0xb",
		"2", first.Public().String(), "0", second.Public().String(), "0xc",
		referee.Public().String(),
		"2", "1", "0x20000000000000000000000000000000", "3", "2",
		"1800000000", "600", "900", "60", "0xd"), id.Instance)
	require.Equal(t, "0x03bf0381b92519e76ce16b7b22021900291df798cf5685a2d27f4f278d7e70ae", id.Instance.String())
}

func TestEveryTermChangesTheInstance(t *testing.T) {
	seen := map[terms.Felt]string{fixture().ID().Instance: "nothing"}
	for name, change := range map[string]func(*terms.Terms){
		"game":       func(t *terms.Terms) { t.Game = terms.NewFelt(1) },
		"key":        func(t *terms.Terms) { t.Key[5]++ },
		"seat order": func(t *terms.Terms) { slices.Reverse(t.Seats) },
		"seats":      func(t *terms.Terms) { t.Seats = t.Seats[:1] },
		"account":    func(t *terms.Terms) { t.Seats[1].Account = terms.Felt{} },
		"referee":    func(t *terms.Terms) { t.Referee = terms.PublicKey{} },
		"top bit":    func(t *terms.Terms) { t.Starts[0][0] = 0 },
		"low bit":    func(t *terms.Terms) { t.Starts[1][31]++ },
		"rounds":     func(t *terms.Terms) { t.Starts = append(t.Starts, terms.Hash{}) },
		"join":       func(t *terms.Terms) { t.Deadlines.JoinBy++ },
		"play":       func(t *terms.Terms) { t.Deadlines.Play++ },
		"prove":      func(t *terms.Terms) { t.Deadlines.Prove++ },
		"secret":     func(t *terms.Terms) { t.Deadlines.Secret++ },
		"nonce":      func(t *terms.Terms) { t.Nonce = terms.Felt{} },
	} {
		changed := fixture()
		change(&changed)
		require.NoError(t, changed.Validate(), name)
		require.Empty(t, seen[changed.ID().Instance], name)
		seen[changed.ID().Instance] = name
	}
}

func TestValidate(t *testing.T) {
	noAddress := must(terms.Hash{0: 8}.Felt())
	for want, change := range map[string]func(*terms.Terms){
		"game: 0x0000":                     func(t *terms.Terms) { t.Game = terms.Felt{} },
		"game: 0x0800":                     func(t *terms.Terms) { t.Game = noAddress },
		"is not a felt":                    func(t *terms.Terms) { t.Key = hashOf(starkPrime) },
		"0 seats: want 1 to 64":            func(t *terms.Terms) { t.Seats = nil },
		"65 seats":                         func(t *terms.Terms) { t.Seats = make([]terms.Seat, 65) },
		"seat 1 has the key of seat 0":     func(t *terms.Terms) { t.Seats[1].Key = first.Public() },
		"seat 1 has the referee's key":     func(t *terms.Terms) { t.Referee = second.Public() },
		"05 is not on the Stark curve":     func(t *terms.Terms) { t.Seats[0].Key = offCurve },
		"00 is not on the Stark curve":     func(t *terms.Terms) { t.Seats[0].Key = terms.PublicKey{} },
		"referee: key":                     func(t *terms.Terms) { t.Referee = offCurve },
		"seat 0: account":                  func(t *terms.Terms) { t.Seats[0].Account = noAddress },
		"0 rounds: want 1 to 64":           func(t *terms.Terms) { t.Starts = nil },
		"65 rounds":                        func(t *terms.Terms) { t.Starts = make([]terms.Hash, 65) },
		"round 1: start hash":              func(t *terms.Terms) { t.Starts[1] = hashOf(bn254Order) },
		"joinBy is 0":                      func(t *terms.Terms) { t.Deadlines.JoinBy = 0 },
		"want a Unix time in seconds":      func(t *terms.Terms) { t.Deadlines.JoinBy *= 1000 },
		"play is 0":                        func(t *terms.Terms) { t.Deadlines.Play = 0 },
		"prove is -1":                      func(t *terms.Terms) { t.Deadlines.Prove = -1 },
		"secret is 31622401: want 1 to 31": func(t *terms.Terms) { t.Deadlines.Secret = terms.MaxPeriod + 1 },
	} {
		changed := fixture()
		change(&changed)
		require.ErrorIs(t, changed.Validate(), terms.ErrInvalid, want)
		require.ErrorContains(t, changed.Validate(), want)
		_, err := first.Join(chain, changed)
		require.ErrorIs(t, err, terms.ErrInvalid, want)
	}
}

func FuzzTerms(f *testing.F) {
	f.Add(must(json.Marshal(fixture())))
	f.Add([]byte(`{"game": "0x1", "seats": [{}], "starts": [], "deadlines": {"play": -1}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var read, again terms.Terms
		if json.Unmarshal(data, &read) != nil {
			return
		}
		require.NoError(t, json.Unmarshal(must(json.Marshal(read)), &again))
		require.Equal(t, read, again)
		if id := read.ID(); read.Validate() == nil {
			require.NotZero(t, id.Instance)
		}
	})
}
