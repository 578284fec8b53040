package terms_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/terms"
)

func signedBy(agreed terms.Terms, keys ...terms.PrivateKey) terms.SignedTranscript {
	signed := terms.SignedTranscript{Match: agreed.ID(), Secrets: []terms.Secret{secret(7), secret(8)}, Transcript: terms.Hash{1}}
	for _, key := range keys {
		must(0, signed.Sign(chain, agreed, key))
	}
	return signed
}

func TestSigners(t *testing.T) {
	refereed, alone := fixture(), fixture()
	alone.Referee = terms.PublicKey{}

	require.Equal(t, terms.Signers{Seats: []int{0, 1}}, must(signedBy(alone, second, first).Signers(chain, alone)))
	require.Equal(t, terms.Signers{Seats: []int{0, 1}}, must(signedBy(refereed, first, second).Signers(chain, refereed)))
	require.Equal(t, terms.Signers{Seats: []int{1}, Referee: true}, must(signedBy(refereed, referee, second).Signers(chain, refereed)))

	for _, keys := range [][]terms.PrivateKey{nil, {first}, {first, first}, {referee}} {
		_, err := signedBy(refereed, keys...).Signers(chain, refereed)
		require.ErrorIs(t, err, terms.ErrUnsigned)
	}

	extra := signedBy(alone, first)
	extra.Players = append(extra.Players, extra.Players[0])
	_, err := extra.Signers(chain, alone)
	require.ErrorIs(t, err, terms.ErrNoSeat)

	_, err = signedBy(alone, first, second).Signers(chain, refereed)
	require.ErrorIs(t, err, terms.ErrBadSignature, "other terms")
}

func TestOnlyAMatchsOwnKeysSign(t *testing.T) {
	agreed := fixture()
	agreed.Referee = terms.PublicKey{}
	signed := signedBy(agreed)
	require.ErrorIs(t, signed.Sign(chain, agreed, referee), terms.ErrNoSeat)
	require.ErrorIs(t, signed.Sign(chain, agreed, terms.PrivateKey{}), terms.ErrNoSeat)
	require.ErrorIs(t, signed.Sign(chain, fixture(), first), terms.ErrInvalid)
}

func FuzzSignedTranscript(f *testing.F) {
	good := signedBy(fixture(), referee, second)
	f.Add(must(json.Marshal(good)))
	f.Add([]byte(`{"round": -1, "players": [{}, {"r": "0x1", "s": "0x1"}, {"r": "0x1"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var read terms.SignedTranscript
		if json.Unmarshal(data, &read) != nil {
			return
		}
		if _, err := read.Signers(chain, fixture()); err == nil {
			require.Equal(t, []any{good.Round, good.Seed(), good.Transcript}, []any{read.Round, read.Seed(), read.Transcript})
		}
	})
}
