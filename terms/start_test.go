package terms_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

type (
	track struct {
		Length int32 `json:"length" range:"1..9"`
	}
	pedal struct{ Down bool }
	lane  struct{ Length int32 }
	race  struct {
		Cars  [3]struct{ Pedal pedal }
		Round world.Round
		Lane  lane
	}
)

func layOut(s *race, setup *track) { s.Lane.Length = setup.Length }

func stop(r *world.Round) { r.Over = true }

var racing = &world.Game[race, track, pedal]{
	Name: "race", MinPlayers: 2, Setups: []track{{4}, {7}}, Start: layOut, Tick: []world.Step{stop},
}

func TestNewAndCheckStarts(t *testing.T) {
	setups, draft := must(terms.Setups(racing, 3)), fixture()
	agreed := must(terms.New(racing, setups, draft))
	require.Equal(t, draft.Nonce, agreed.Nonce)
	require.NotEqual(t, agreed.Starts[0], agreed.Starts[1])
	require.Equal(t, agreed.Starts[0], agreed.Starts[2], "the setups come round again")
	require.NoError(t, agreed.CheckStarts(racing, setups))

	draft.Nonce = terms.Felt{}
	require.NotEqual(t, must(terms.New(racing, setups, draft)).ID(), must(terms.New(racing, setups, draft)).ID())

	require.ErrorIs(t, agreed.CheckStarts(racing, setups[:2]), terms.ErrOtherStart)
	require.ErrorContains(t, agreed.CheckStarts(racing, []json.RawMessage{setups[0], setups[1], setups[1]}), "round 2: the start hash is not")
	agreed.Seats = append(agreed.Seats, terms.Seat{Key: terms.NewPrivateKey().Public()})
	require.ErrorIs(t, agreed.CheckStarts(racing, setups), terms.ErrOtherStart, "another number of players")
}

func TestNewRefuses(t *testing.T) {
	setups, alone, twice := must(terms.Setups(racing, 2)), fixture(), fixture()
	alone.Seats, twice.Seats[1] = alone.Seats[:1], twice.Seats[0]

	_, err := terms.New(racing, setups, alone)
	require.ErrorContains(t, err, "1 seats: race takes 2 to 3 players")
	_, err = terms.New(racing, setups, twice)
	require.ErrorIs(t, err, terms.ErrInvalid)
	_, err = terms.New(racing, nil, fixture())
	require.ErrorContains(t, err, "0 rounds")
	_, err = terms.New(racing, []json.RawMessage{setups[0], []byte(`{"length": 10}`)}, fixture())
	require.ErrorContains(t, err, "round 1: ")
	_, err = terms.Setups(racing, terms.MaxRounds+1)
	require.ErrorIs(t, err, terms.ErrInvalid)
}
