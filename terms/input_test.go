package terms_test

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/terms"
)

func TestAnInputIsSNIP12(t *testing.T) {
	turn := terms.Turn{Match: terms.MatchID{Game: terms.NewFelt(0xa), Instance: terms.NewFelt(0xb)}, Round: 2, Tick: 7}
	message, signer := terms.InputMessage(chain, turn, []int64{3, -1, math.MinInt64}), first.Public().Felt
	written := must(json.Marshal(message))
	require.Contains(t, string(written), `"round":"2","tick":"7","values":["3","-1","-9223372036854775808"]`)
	require.Equal(t, walletHash(t, written, signer), message.Hash(signer))
	require.Equal(t, "0x04813e04d047bf324411202287b79796a1d985ebcc3739e1ebbb4f045c13afe9", message.Hash(signer).String())
}

func TestAKeySignsInputOnlyForItsSeat(t *testing.T) {
	agreed := terms.Terms{Seats: []terms.Seat{{}, {Key: first.Public()}}}
	input := must(first.Input(chain, agreed, 2, 7, []int64{3}))
	require.Equal(t, terms.Input{Turn: terms.Turn{Match: agreed.ID(), Round: 2, Tick: 7}, Seat: 1, Values: []int64{3}, Signature: input.Signature}, input)
	require.True(t, first.Public().Verify(terms.InputMessage(chain, input.Turn, input.Values), input.Signature))
	_, err := terms.NewPrivateKey().Input(chain, agreed, 2, 7, nil)
	require.ErrorIs(t, err, terms.ErrNoSeat)
}
