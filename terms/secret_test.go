package terms_test

import (
	"encoding/binary"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/terms"
)

func secret(n uint64) terms.Secret { return terms.Secret{Felt: terms.NewFelt(n)} }

func low32(f terms.Felt) uint32 {
	raw := f.Bytes()
	return binary.BigEndian.Uint32(raw[28:])
}

func TestCommitmentAndSeed(t *testing.T) {
	match := terms.MatchID{Instance: terms.NewFelt(0xb)}
	commitment := terms.Reveal{Match: match, Round: 2, Seat: 1, Secret: secret(8)}.Commitment()
	require.Equal(t, poseidon("0xb", "2", "1", "8"), commitment)
	require.Equal(t, "0x0408930401d111cf4225991fa830712f6e3eb4d50573d6de62f41795940a6e06", commitment.String())

	seed := terms.Seed([]terms.Secret{secret(7), secret(8)})
	require.Equal(t, low32(poseidon(short("tickproof.seed"), "7", "8")), seed)
	require.Equal(t, uint32(0x5ee4fb33), seed)

	chosen := terms.Seed([]terms.Secret{secret(0xb), secret(2), secret(1), secret(8)})
	require.NotEqual(t, low32(commitment), chosen, "chosen secrets must not turn the last player's commitment into the seed")
}

func TestSecretsFollowFromTheKey(t *testing.T) {
	match := terms.MatchID{Instance: terms.NewFelt(0xb)}
	// Pinned, since a player whose secrets changed with a release would forfeit every open match.
	require.Equal(t, "0x00dfc6d3f36e6460b954d5676fbea8c619a8b11d65ed0c8d7feb755db358670c", first.Secret(chain, match, 0).String())
	require.Len(t, map[terms.Secret]bool{
		first.Secret(chain, match, 0):            true,
		second.Secret(chain, match, 0):           true,
		first.Secret(terms.NewFelt(1), match, 0): true,
		first.Secret(chain, fixture().ID(), 0):   true,
		first.Secret(chain, match, 1):            true,
	}, 5)
}

func TestJoinAndAsk(t *testing.T) {
	agreed := fixture()
	join := must(second.Join(chain, agreed))
	require.Equal(t, 1, join.Seat)
	require.NoError(t, join.Check(chain, agreed))
	require.ErrorIs(t, join.Check(terms.NewFelt(1), agreed), terms.ErrBadSignature)

	ask := must(second.Ask(chain, agreed, 1))
	require.NoError(t, ask.CheckSignature(chain, agreed))
	require.NoError(t, ask.Check(join.Commitments))
	for _, ask.Round = range []int{-1, 0, 2} {
		require.ErrorIs(t, ask.Check(join.Commitments), terms.ErrWrongSecret)
		require.ErrorIs(t, ask.CheckSignature(chain, agreed), terms.ErrBadSignature)
	}

	_, err := referee.Join(chain, agreed)
	require.ErrorIs(t, err, terms.ErrNoSeat)
	_, err = referee.Ask(chain, agreed, 0)
	require.ErrorIs(t, err, terms.ErrNoSeat)
}
