package terms_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/NethermindEth/juno/core/felt"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/terms"
)

const (
	starkPrime = "0x0800000000000011000000000000000000000000000000000000000000000001"
	curveOrder = "0x0800000000000010ffffffffffffffffb781126dcae7b2321e66a241adc64d2f"
	bn254Order = "0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593f0000001"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func hashOf(text string) terms.Hash {
	h := new(terms.Hash)
	return *must(h, h.UnmarshalText([]byte(text)))
}

func juno(f terms.Felt) *felt.Felt {
	raw := f.Bytes()
	return new(felt.Felt).SetBytes(raw[:])
}

func fromJuno(f *felt.Felt) terms.Felt { return must(terms.Hash(f.Bytes()).Felt()) }

func TestFeltText(t *testing.T) {
	for _, text := range []string{"0x1aB", "0X1AB", "0x0001ab", terms.NewFelt(0x1ab).String()} {
		require.Equal(t, terms.NewFelt(0x1ab), must(terms.ParseFelt(text)), text)
	}
	largest := starkPrime[:65] + "0"
	require.Equal(t, largest, must(terms.ParseFelt(largest)).String())

	for _, text := range []string{"", "0x", "427", "0x-1", "0xg", "0x1 ", "0x0x1", "0x" + strings.Repeat("0", 65)} {
		_, err := terms.ParseFelt(text)
		require.ErrorContains(t, err, "want 0x and up to 64 hex digits", text)
	}
}

func TestFeltOutOfRangeIsRefusedNotReduced(t *testing.T) {
	for _, text := range []string{starkPrime, bn254Order, "0x" + strings.Repeat("f", 64)} {
		_, err := hashOf(text).Felt()
		require.ErrorContains(t, err, "not below the order of Starknet's field")
		var seat terms.Seat
		require.ErrorContains(t, json.Unmarshal([]byte(`{"key":"`+text+`"}`), &seat), "not below the order")
	}
}

func TestHashText(t *testing.T) {
	require.Equal(t, bn254Order, hashOf(strings.ToUpper(bn254Order)).String())
	for _, text := range []string{"", "0x1", bn254Order[2:], bn254Order + "00", bn254Order[:65] + "g"} {
		require.ErrorContains(t, new(terms.Hash).UnmarshalText([]byte(text)), "want 0x and 64 hex digits", text)
	}
}

func TestSplit(t *testing.T) {
	low, high := hashOf(bn254Order).Split()
	require.Equal(t, must(terms.ParseFelt("0x2833e84879b9709143e1f593f0000001")), low)
	require.Equal(t, must(terms.ParseFelt("0x30644e72e131a029b85045b68181585d")), high)
}

func FuzzNumbers(f *testing.F) {
	for _, seed := range []string{"0x1", "0X0", starkPrime, curveOrder, bn254Order, "\ufeff0x2\r\n", "0xİ"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if parsed, err := terms.ParseFelt(text); err == nil {
			require.Equal(t, parsed, must(terms.ParseFelt(parsed.String())))
			require.Equal(t, parsed, fromJuno(juno(parsed)))
		}
		var hash terms.Hash
		if hash.UnmarshalText([]byte(text)) == nil {
			require.Equal(t, strings.ToLower(text), hash.String())
		}
		if key, err := terms.ParsePrivateKey(text); err == nil {
			require.Equal(t, key.Public(), must(terms.ParsePrivateKey(key.Export())).Public())
		}
	})
}
