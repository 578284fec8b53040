package abi

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/ledgertest"
	"github.com/tickproof/tickproof/deploy/starknet/internal/crowd"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

func dash(t testing.TB) deploy.Registration {
	program, keys, err := ledgertest.Game()
	require.NoError(t, err)
	r, err := deploy.NewRegistration(program, keys.VerifyingKey())
	require.NoError(t, err)
	return r
}

func layOut(game *world.Description) (Layout, error) {
	contracts := make([]terms.Felt, len(game.Components))
	for i := range contracts {
		contracts[i] = terms.NewFelt(uint64(i))
	}
	return NewLayout(game, contracts)
}

func TestSignedValuesRoundTrip(t *testing.T) {
	for _, n := range []int64{0, 1, -1, math.MaxInt64, math.MinInt64} {
		var w writer
		w.signed(n)
		r := reader{rest: w}
		require.Equal(t, n, r.signed())
		require.NoError(t, r.done())
	}
	r := reader{rest: []terms.Felt{terms.NewFelt(1 << 63)}}
	r.signed()
	require.ErrorContains(t, r.done(), "not a 64-bit integer")
}

func TestOpenHashesToTheInstance(t *testing.T) {
	agreed := terms.Terms{
		Game: terms.RandomFelt(), Key: terms.RandomFelt().Bytes(), Referee: terms.NewPrivateKey().Public(),
		Seats:  []terms.Seat{{Key: terms.NewPrivateKey().Public(), Account: terms.RandomFelt()}},
		Starts: []terms.Hash{{1, 31: 2}}, Deadlines: terms.DefaultDeadlines(5), Nonce: terms.RandomFelt(),
	}
	calldata, err := Open(agreed)
	require.NoError(t, err)
	r := reader{rest: calldata}
	require.Equal(t, agreed, r.terms())
	require.NoError(t, r.done())

	var tag terms.Hash
	copy(tag[32-len("tickproof.terms.1"):], "tickproof.terms.1")
	first, err := tag.Felt()
	require.NoError(t, err)
	require.Equal(t, agreed.ID().Instance, poseidon(append([]terms.Felt{first}, calldata...)))
}

func TestAGameThatPostsTooMuchIsRefused(t *testing.T) {
	game, err := crowd.Game.Describe()
	require.NoError(t, err)
	layout, err := layOut(game)
	require.NoError(t, err)
	require.Len(t, layout.Slots, MaxSlots)

	larger := *game
	larger.Fields = slices.Clone(game.Fields)
	larger.Fields[0].Posted = true
	_, err = layOut(&larger)
	require.ErrorContains(t, err, "it posts 129 components")
}

// packed is Describe for any bytes.
func packed(t testing.TB, content []byte) (felts []terms.Felt) {
	var out bytes.Buffer
	compressor := gzip.NewWriter(&out)
	_, err := compressor.Write(content)
	require.NoError(t, err)
	require.NoError(t, compressor.Close())
	for part := range slices.Chunk(out.Bytes(), feltBytes) {
		var word terms.Hash
		copy(word[1:], part)
		f, err := word.Felt()
		require.NoError(t, err)
		felts = append(felts, f)
	}
	return felts
}

func TestDescription(t *testing.T) {
	r := dash(t)
	felts, err := Describe(r)
	require.NoError(t, err)
	read, err := ReadDescription(felts)
	require.NoError(t, err)
	require.Equal(t, r.Game(), read.Game())

	_, err = ReadDescription(felts[:len(felts)/2])
	require.Error(t, err)
	_, err = ReadDescription(packed(t, []byte(`{"format": 2, "costs": []}`)))
	require.ErrorContains(t, err, "its format is 2")
	_, err = ReadDescription(packed(t, bytes.Repeat([]byte(" "), maxDescription+1)))
	require.ErrorContains(t, err, "is over 8 MiB")
	_, err = ReadDescription(packed(t, bytes.Repeat([]byte("{},"), maxObjects+1)))
	require.ErrorContains(t, err, "50000 objects")
}

// Anyone can deploy a game with any description.
func FuzzDescription(f *testing.F) {
	r := dash(f)
	key, err := r.Key.MarshalBinary()
	require.NoError(f, err)
	for _, seed := range []any{r.Description, world.Description{Name: "x"}, nil} {
		encoded, err := json.Marshal(seed)
		require.NoError(f, err)
		f.Add(encoded)
	}
	f.Fuzz(func(t *testing.T, game []byte) {
		encoded, err := json.Marshal(map[string]any{"format": 1, "description": json.RawMessage(game), "verifyingKey": key})
		if err != nil {
			return
		}
		read, err := ReadDescription(packed(t, encoded))
		if err != nil {
			return
		}
		if layout, err := layOut(read.Description); err == nil {
			require.LessOrEqual(t, len(layout.Slots), MaxSlots)
			require.NotEmpty(t, Game(Wiring{}, read.Description, layout, nil))
		}
	})
}

// FuzzAnswers gives every reader the same felts, one from each varint.
func FuzzAnswers(f *testing.F) {
	r := dash(f)
	layout, err := layOut(r.Description)
	require.NoError(f, err)
	rules, err := rulesOf(starterOnChain(f))
	require.NoError(f, err)
	emitter := Emitter{r.Game(), layout, rules}
	f.Add([]byte{5, 0, 1, 1, 2, 6, 3})
	f.Add([]byte{1, 2, 1, 3, 0, 0, 1, 4, 0, 9, 9, 9, 9, 7, 2, 0, 1, 9, 0, 0, 1, 1, 1, 8, 1, 5, 0, 3, 1, 0, 1, 3, 1, 9})
	f.Fuzz(func(t *testing.T, data []byte) {
		var felts []terms.Felt
		for rest := bytes.NewReader(data); rest.Len() > 0; {
			n, _ := binary.ReadUvarint(rest) // a bad one is as good as any
			felts = append(felts, terms.NewFelt(n))
		}
		if match, joined, err := ReadMatch(felts); err == nil {
			require.LessOrEqual(t, len(joined), len(match.Seats))
		}
		if wiring, err := ReadWiring(felts); err == nil {
			require.Len(t, felts, len(wiring.Components)+len(wiring.Systems)+5)
		}
		if component, err := layout.Slots[0].Value(felts); err == nil {
			require.Len(t, component.Values, 2)
		}
		if progress, err := ReadProgress(felts); err == nil {
			require.LessOrEqual(t, len(progress.Given), terms.MaxSeats)
		}
		for kind := range maps.Keys(changes) {
			event, err := emitter.Read([]terms.Felt{Tickproof, kind, {}}, felts)
			require.Equal(t, err == nil, event.Change != nil)
		}
	})
}
