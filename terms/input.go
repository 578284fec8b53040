package terms

import (
	"strconv"

	"github.com/consensys/gnark-crypto/ecc/stark-curve/fp"
)

// A Turn names one tick of a match that is played on chain.
type Turn struct {
	Match MatchID `json:"match"`
	Round int     `json:"round"`
	Tick  int     `json:"tick"` // the ticks that run before it, and so its row in the round's transcript
}

// An Input is one seat's for one turn.
type Input struct {
	Turn
	Seat   int     `json:"seat"`
	Values []int64 `json:"values"` // of [world.Description.Input]

	// Signature is of [InputMessage], by the seat's key. Without it, only the seat's account can send the input.
	Signature Signature `json:"signature,omitzero"`
}

// InputMessage is what a player signs so that anyone may relay an input.
func InputMessage(chain Felt, turn Turn, values []int64) Message {
	felts, texts := make([]Felt, len(values)), make([]string, len(values))
	for i, value := range values {
		felts[i], texts[i] = Felt{new(fp.Element).SetInt64(value).Bytes()}, strconv.FormatInt(value, 10)
	}
	return newMessage(chain, turn.Match, "Input", numberMember("round", int64(turn.Round)), numberMember("tick", int64(turn.Tick)),
		member{Name: "values", Type: "i128*", hash: poseidon(felts...), value: texts})
}

// Input signs the key's input for a turn. Sign only one for each turn: whoever holds two can choose between them.
func (k PrivateKey) Input(chain Felt, t Terms, round, tick int, values []int64) (Input, error) {
	seat, err := t.SeatOf(k.public)
	if err != nil {
		return Input{}, err
	}
	turn := Turn{t.ID(), round, tick}
	return Input{turn, seat, values, k.Sign(InputMessage(chain, turn, values))}, nil
}
