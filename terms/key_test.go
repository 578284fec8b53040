package terms_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"math/big"
	"testing"

	"github.com/NethermindEth/starknet.go/curve"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/terms"
)

var (
	chain   = must(terms.ParseFelt("0x534e5f5345504f4c4941")) // SN_SEPOLIA
	first   = must(terms.ParsePrivateKey("0x1"))
	second  = must(terms.ParsePrivateKey("0x2"))
	referee = must(terms.ParsePrivateKey("0x3"))
)

func bigOf(text string) *big.Int {
	n, _ := new(big.Int).SetString(text, 0)
	return n
}

func feltOf(n *big.Int) terms.Felt { return must(terms.ParseFelt(fmt.Sprintf("%#x", n))) }

func TestSignaturesAgreeWithStarknetGo(t *testing.T) {
	for i := range 16 { // enough to meet both signs of y
		key := must(terms.ParsePrivateKey(fmt.Sprintf("%#x", 1000+i)))
		x, _ := curve.PrivateKeyToPoint(bigOf(key.Export()))
		require.Equal(t, feltOf(x), key.Public().Felt)

		message := terms.AskMessage(chain, fixture().ID(), i)
		hash := juno(message.Hash(key.Public().Felt))
		ours := key.Sign(message)
		require.True(t, must(curve.VerifyFelts(hash, juno(ours.R), juno(ours.S), juno(key.Public().Felt))))

		r, s, err := curve.SignFelts(hash, juno(must(terms.ParseFelt(key.Export()))))
		require.NoError(t, err)
		require.True(t, key.Public().Verify(message, terms.Signature{R: fromJuno(r), S: fromJuno(s)}))
	}
}

func TestVerify(t *testing.T) {
	message := terms.AskMessage(chain, fixture().ID(), 0)
	good := first.Sign(message)
	order, r, s := bigOf(curveOrder), bigOf(good.R.String()), bigOf(good.S.String())

	negated := terms.Signature{R: good.R, S: feltOf(new(big.Int).Sub(order, s))}
	require.True(t, first.Public().Verify(message, negated), "wallets do not choose the lower s")

	require.False(t, second.Public().Verify(message, good))
	require.False(t, first.Public().Verify(terms.AskMessage(chain, fixture().ID(), 1), good))
	require.False(t, terms.PublicKey{}.Verify(message, good))
	for name, bad := range map[string]terms.Signature{
		"missing":     {},
		"zero r":      {S: good.S},
		"zero s":      {R: good.R},
		"r the order": {R: feltOf(order), S: good.S},
		"s the order": {R: good.R, S: feltOf(order)},
		"s past it":   {R: good.R, S: feltOf(new(big.Int).Add(order, big.NewInt(1)))},
		"swapped":     {R: good.S, S: good.R},
		"r plus one":  {R: feltOf(new(big.Int).Add(r, big.NewInt(1))), S: good.S},
	} {
		require.False(t, first.Public().Verify(message, bad), name)
	}
}

func TestPrivateKeyText(t *testing.T) {
	key := terms.NewPrivateKey()
	require.NotEqual(t, key.Public(), terms.NewPrivateKey().Public())
	require.Equal(t, key.Public(), must(terms.ParsePrivateKey("\ufeff"+key.Export()+"\r\n")).Public())

	for _, text := range []string{"0x0", curveOrder, starkPrime, key.Export()[2:], key.Export() + "x"} {
		_, err := terms.ParsePrivateKey(text)
		require.ErrorContains(t, err, "not a private key")
		require.NotContains(t, err.Error(), key.Export()[4:20])
	}
}

func TestPrivateKeyNeverPrints(t *testing.T) {
	const digits = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcd"
	key := must(terms.ParsePrivateKey("0x" + digits))
	type holder struct {
		Shown   terms.PrivateKey
		hidden  terms.PrivateKey
		pointer *terms.PrivateKey
	}
	var out bytes.Buffer
	for _, value := range []any{key, &key, []terms.PrivateKey{key}, holder{key, key, &key}, &holder{key, key, &key}} {
		for _, verb := range []string{"%v", "%+v", "%#v", "%s", "%q", "%x", "%d", "%p", "%t"} {
			fmt.Fprintf(&out, verb+"\n", value)
		}
		slog.New(slog.NewTextHandler(&out, nil)).Info("", "key", value)
		slog.New(slog.NewJSONHandler(&out, nil)).Info("", "key", value)
		_, err := json.Marshal(value)
		require.ErrorContains(t, err, "call Export")
	}
	require.Contains(t, out.String(), "private key of "+key.Public().String())
	for _, form := range []string{"456789abcdef", "69 103 137 171", "0x45, 0x67, 0x89", bigOf("0x" + digits).String()} {
		require.NotContains(t, out.String(), form)
	}
}

func TestZeroKeySignsNothing(t *testing.T) {
	var key terms.PrivateKey
	require.Zero(t, key.Sign(terms.AskMessage(chain, fixture().ID(), 0)))
	_, err := key.Join(chain, fixture())
	require.ErrorIs(t, err, terms.ErrNoSeat)
}
