package circuits

import (
	"math/big"
	"slices"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/terms"
)

func TestVerifyingKeyRefusesFalseChunks(t *testing.T) {
	c := keyTestCircuit("powers", 3)
	keys := keyTestKeys(t, KeyStore{t.TempDir()}, c)
	key, good, other := keys.VerifyingKey(), keyTestProve(t, keys, 3), keyTestProve(t, keys, 2)
	require.Equal(t, terms.Statement{
		From: terms.Hash{31: 3}, To: terms.Hash{31: 9}, Transcript: terms.Hash{31: 27}, Result: terms.Hash{31: 81},
	}, good.Statement)
	require.NoError(t, key.Verify(good))
	require.NoError(t, key.Verify(keyTestProve(t, keys, 0)), "every public input is zero")

	for i := range 4 {
		forged := good
		input := []*terms.Hash{&forged.From, &forged.To, &forged.Transcript, &forged.Result}[i]
		input[31]++
		require.ErrorIs(t, key.Verify(forged), ErrFalseProof)

		// The same element of the field, written as another number.
		new(big.Int).Add(fr.Modulus(), big.NewInt(int64(input[31]-1))).FillBytes(input[:])
		require.ErrorIs(t, key.Verify(forged), ErrFalseProof)
		require.ErrorContains(t, key.Verify(forged), "not below the order")
	}
	for _, points := range [][]byte{
		nil, other.Groth16, good.Groth16[:383], append(slices.Clone(good.Groth16), 0), make([]byte, 384),
		slices.Concat(good.Groth16[:256], make([]byte, 128)), slices.Concat(good.Groth16[:320], other.Groth16[320:]),
	} {
		require.ErrorIs(t, key.Verify(ChunkProof{good.Statement, points}), ErrFalseProof)
	}
	require.ErrorIs(t, keyTestKeys(t, KeyStore{t.TempDir()}, c).VerifyingKey().Verify(good), ErrFalseProof)
}

func TestVerifyingKeyRoundTrip(t *testing.T) {
	store, c := KeyStore{t.TempDir()}, keyTestCircuit("powers", 3)
	keys := keyTestKeys(t, store, c)
	data, err := keys.VerifyingKey().MarshalBinary()
	require.NoError(t, err)
	require.Equal(t, keyTestRead(t, entry{store.Dir, c.hash, 0}.path(verifyingFile)), data)

	var key VerifyingKey
	chunk := keyTestProve(t, keys, 4)
	require.ErrorIs(t, key.Verify(chunk), errZeroKey)
	_, err = key.MarshalBinary()
	require.ErrorIs(t, err, errZeroKey)

	require.NoError(t, key.UnmarshalBinary(data))
	require.ErrorIs(t, key.UnmarshalBinary(data[1:]), ErrDamagedKey)
	require.Equal(t, keys.VerifyingKey(), &key)
	require.NoError(t, key.Verify(chunk))
}
