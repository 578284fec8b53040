package duel_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

const (
	customMap = `{"width":320,"height":240,"platforms":[[0,200,320,8],[9,9,1,1]],"spawns":[[1,2],[300,4]],"pickups":[[5,6],[7,8],[9,10],[11,12]]}`
	custom    = `{"format":1,"game":"duel","map":` + customMap + `,"seed":7,"config":{"lives":2},"inputs":[[[2,1,0],[0,0,0]],[[10,1,0],null]]}`
)

func replay(text string) (world.Machine, error) {
	transcript, err := sim.ParseTranscript([]byte(text))
	if err != nil {
		return nil, err
	}
	return world.Replay(&duel.Game, transcript, nil)
}

func TestSetupIsWrittenWithItsDefaults(t *testing.T) {
	m, err := replay(custom)
	require.NoError(t, err)
	require.Equal(t, `{"map":`+customMap+`,"config":{"lives":2,"duration":1800,"suddenDeath":1200}}`, string(m.Setup()))

	m, err = replay(`{"Format":1,"GAME":"Duel","Map":"TOWERS","seed":0,"inputs":[]}`)
	require.NoError(t, err)
	require.Equal(t, `{"map":"towers","config":{"lives":1,"duration":1800,"suddenDeath":1200}}`, string(m.Setup()))
}

func TestInputsMayGoOnAfterTheEnd(t *testing.T) {
	m, err := replay(strings.Replace(custom, `"lives":2`, `"duration":1`, 1))
	require.NoError(t, err)
	require.Equal(t, world.Round{Tick: 2, Players: 2, Over: true, Winner: 1}, m.Round())
}

var refusals = []struct{ from, to, want string }{
	{`"duel"`, `"rink"`, `game: this is a round of "rink", not of "duel"`},
	{`"config"`, `"confg"`, `the key "confg" is unknown; the setup's keys are map, config`},
	{`"lives"`, `"livs"`, `config: the key "livs" is unknown; the keys here are lives, duration, suddenDeath`},
	{`"lives":2`, `"lives":2,"Lives":2`, `config: the key "Lives" is there twice; keep one`},
	{`"lives":2`, `"lives":10`, "config.lives: 10 is outside 1..9"},
	{`"lives":2`, `"duration":1.5`, "config.duration: want a whole number in plain digits, not 1.5"},
	{`{"lives":2}`, "null", "config: want an object, not null"},
	{`"map":` + customMap + ",", "", `the key "map" is missing; add it`},
	{customMap, `"moon"`, `map: none is called "moon"; the names are arena, bridges, towers`},
	{customMap, "3", "map: want an object, not 3"},
	{`"width"`, `"widht"`, `map: the key "widht" is unknown; the keys here are width, height, platforms, spawns, pickups`},
	{`"width":320,`, "", `map: the key "width" is missing; add it`},
	{`"width":320`, `"width":320,"width":320`, `map: the key "width" is there twice; keep one`},
	{`"width":320`, `"width":63`, "map.width: 63 is outside 64..2048"},
	{"[9,9,1,1]", "[9,9,1]", "map.platforms[1]: want 4 values, not 3"},
	{"[9,9,1,1]", "[9,9,1,1,1]", "map.platforms[1]: there are more than 4 values; remove the rest"},
	{"[9,9,1,1]", strings.Repeat("[9,9,1,1],", 7) + "[9,9,1,1]", "map.platforms: there are more than 8 values; remove the rest"},
	{"[9,9,1,1]", "[9,9,0,1]", "map.platforms[1]: its size is 0 by 1, and a side of 0 is outside 1..2048"},
	{"[9,9,1,1]", "[0,0,0,0]", "map.platforms[1]: an entry of all zeros is no entry; fill it in or remove it"},
	{"[0,200,320,8]", "[0,0,0,0]", "map.platforms[0]: its size is 0 by 0, and a side of 0 is outside 1..2048"},
	{"[9,9,1,1]", "[9,2049,1,1]", "map.platforms[1][1]: 2049 is outside 0..2048"},
	{",[300,4]", "", "map.spawns: want 2 values, not 1"},
	{"null", "[19,0,0]", "tick 1, player 1: buttons 19 is outside 0..15"},
	{"null", "[0,0,128]", "tick 1, player 1: aimY 128 is outside -128..127"},
	{"null", "[]", "tick 1, player 1: want the 3 values [buttons, aimX, aimY], not 0"},
	{",null", "", "tick 1: want an input for each of 2 players, not 1; write null for a missing one"},
	{",[0,0,0]", "", "tick 0: duel is for 2 players, not 1"},
}

func TestRefusedTranscripts(t *testing.T) {
	for _, r := range refusals {
		_, err := replay(strings.Replace(custom, r.from, r.to, 1))
		require.EqualError(t, err, r.want)
	}
}

// FuzzLoad checks that no text panics, and that what is accepted means the same once written out.
func FuzzLoad(f *testing.F) {
	f.Add(custom)
	f.Add("\ufeff" + `{"format":1,"game":"duel","map":"arena","seed":0,"inputs":[],"hashes":{"0":"` + strings.Repeat("0", 64) + `"}}`)
	for _, r := range refusals {
		f.Add(strings.Replace(custom, r.from, r.to, 1))
	}
	f.Fuzz(func(t *testing.T, text string) {
		first, err := replay(text)
		if err != nil {
			return
		}
		transcript, err := sim.ParseTranscript([]byte(text))
		require.NoError(t, err)
		transcript.Setup = first.Setup()
		written, err := transcript.Encode()
		require.NoError(t, err)
		second, err := replay(string(written))
		require.NoError(t, err)
		require.Equal(t, first.Hash(), second.Hash())
	})
}
