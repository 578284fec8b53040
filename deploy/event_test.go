package deploy_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

var zeroHash = `"` + terms.Hash{}.String() + `"`

// A ledger's file holds this JSON, so a change to it needs a migration.
var changes = map[string]struct {
	change deploy.Change
	json   string
}{
	"registered": {deploy.Registered{Game: deploy.Game{Costs: map[string]int{"a.B": 3}, Development: true}},
		`{"description": null, "costs": {"a.B": 3}, "key": ZERO, "development": true}`},
	"opened": {deploy.Opened{Terms: terms.Terms{Seats: []terms.Seat{{}}, Starts: []terms.Hash{{}}, Deadlines: terms.Deadlines{JoinBy: 1, Play: 2, Prove: 3, Secret: 4}}},
		`{"terms": {"game": ZERO, "key": ZERO, "seats": [{"key": ZERO}], "starts": [ZERO], "deadlines": {"joinBy": 1, "play": 2, "prove": 3, "secret": 4}, "nonce": ZERO}}`},
	"spawned":  {deploy.Spawned{Kind: "Hares", First: 4, Count: 1}, `{"kind": "Hares", "first": 4, "count": 1, "players": false}`},
	"joined":   {deploy.Joined{Seat: 1, Commitments: []terms.Felt{{}}}, `{"seat": 1, "commitments": [ZERO]}`},
	"started":  {deploy.Started{Round: 1, Deadline: 9}, `{"round": 1, "deadline": 9}`},
	"asked":    {deploy.Asked{Round: 1, Seat: 2, Due: 8, Deadline: 9}, `{"round": 1, "seat": 2, "due": 8, "deadline": 9}`},
	"revealed": {deploy.Revealed{Round: 1, Seat: 2}, `{"round": 1, "seat": 2, "secret": ZERO}`},
	"posted": {deploy.Posted{Round: 1, Posting: deploy.Posting{Seed: 7, Signers: terms.Signers{Seats: []int{0}, Referee: true}}, Deadline: 9},
		`{"round": 1, "seed": 7, "transcript": ZERO, "signers": {"seats": [0], "referee": true}, "deadline": 9}`},
	"stored": {deploy.Stored{Round: 1, Component: deploy.Component{Entity: 2, Name: "a.B", Values: []int64{-1<<62 - 1}}},
		`{"round": 1, "entity": 2, "name": "a.B", "values": [-4611686018427387905]}`},
	"settled": {deploy.Settled{Round: 1, Result: deploy.Round{Winner: world.Nobody, Ticks: 6, Chunks: 2, Time: 9}},
		`{"round": 1, "result": {"seed": 0, "transcript": ZERO, "signers": {"seats": null, "referee": false}, "winner": null, "ticks": 6, "chunks": 2, "time": 9}}`},
	"changed": {deploy.Changed{Round: 1, Ticks: 3, Entity: 2, Name: "a.B", Field: 5, Values: []int64{-1}},
		`{"round": 1, "ticks": 3, "entity": 2, "name": "a.B", "field": 5, "values": [-1]}`},
	"began": {deploy.Began{Round: 1, Seed: 7, Due: 8, Deadline: 9, Setup: "{}"}, `{"round": 1, "seed": 7, "due": 8, "deadline": 9, "setup": "{}"}`},
	"submitted": {deploy.Submitted{Round: 1, Tick: 2, Seat: 3, Values: []int64{4}, Missing: true},
		`{"round": 1, "tick": 2, "seat": 3, "values": [4], "missing": true}`},
	"stepped": {deploy.Stepped{Round: 1, Tick: 2, Due: 8, Deadline: 9}, `{"round": 1, "tick": 2, "due": 8, "deadline": 9}`},
	"ended":   {deploy.Ended{Status: deploy.Forfeited, Winner: 1, Forfeited: []int{0}}, `{"status": "forfeited", "winner": 1, "forfeited": [0]}`},
}

func TestEventJSON(t *testing.T) {
	for kind, c := range changes {
		event := deploy.Event{Cursor: "5", Time: 9, Change: c.change}
		text := strings.ReplaceAll(`{"cursor": "5", "time": 9, "game": ZERO, "kind": "`+kind+`", "change": `+c.json+`}`, "ZERO", zeroHash)
		require.JSONEq(t, text, string(must(json.Marshal(event))))
		var read deploy.Event
		require.NoError(t, json.Unmarshal([]byte(text), &read))
		require.Equal(t, event, read)
	}
	require.ErrorContains(t, json.Unmarshal([]byte(`{"kind": "moved"}`), new(deploy.Event)), `"moved" is not a kind of event`)
	require.ErrorContains(t, json.Unmarshal([]byte(`{"kind": "ended", "change": 1}`), new(deploy.Event)), "ended event: ")
}

func FuzzEvent(f *testing.F) {
	for _, c := range changes {
		f.Add(must(json.Marshal(deploy.Event{Change: c.change})))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var read, again deploy.Event
		if json.Unmarshal(data, &read) != nil {
			return
		}
		written := must(json.Marshal(read))
		require.NoError(t, json.Unmarshal(written, &again))
		require.Equal(t, written, must(json.Marshal(again)))
	})
}
