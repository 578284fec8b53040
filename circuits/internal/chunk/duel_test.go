package chunk

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/world"
)

// randomDuel returns a setup that is often cramped or at the limits, since rare events happen there.
func randomDuel(r *rand.Rand) json.RawMessage {
	side := func() int { return []int{64, 64 + r.IntN(200), 64 + r.IntN(900), 2048}[r.IntN(4)] }
	width, height := side(), side()
	point := func() []int {
		if r.IntN(12) == 0 {
			return []int{r.IntN(2) * 2048, r.IntN(2) * 2048}
		}
		return []int{r.IntN(width), r.IntN(height)}
	}
	platforms := [][]int{}
	for range r.IntN(9) {
		platforms = append(platforms, append(point(), 1+r.IntN(width), 1+r.IntN([]int{16, height}[r.IntN(2)])))
	}
	spawns := [][]int{point(), point()}
	return must(json.Marshal(map[string]any{
		"map": map[string]any{
			"width": width, "height": height, "platforms": platforms, "spawns": spawns,
			"pickups": [][]int{spawns[0], point(), point(), spawns[1]},
		},
		"config": map[string]int{"lives": 1 + r.IntN(3), "duration": 1 + r.IntN(500), "suddenDeath": r.IntN(400)},
	}))
}

// randomInputs holds each player's input for a while, as people do.
func randomInputs(r *rand.Rand, ticks int) (rows [][]int64) {
	row := make([]int64, 12)
	for range ticks {
		for seat := range 2 {
			if input := row[6*seat:]; r.IntN(5) == 0 {
				for button := range 4 {
					input[button] = r.Int64N(2)
				}
				aim := func() int64 { return []int64{-128, 0, 127, r.Int64N(256) - 128}[r.IntN(4)] }
				input[4], input[5] = aim(), aim()
			}
		}
		rows = append(rows, slices.Clone(row))
	}
	return rows
}

// requireAgrees compares every field after every tick, and checks the constraints of some chunks.
func requireAgrees(t *testing.T, c *Circuit, p played, from ...int) {
	tick := 0
	require.NoError(t, c.Compare(p.at[0], p.inputs, func([]int64) []int64 {
		tick++
		return p.at[tick].Values
	}))
	for _, from := range from {
		ticks, _, err := c.Fit(p.at[from], p.inputs[from:])
		require.NoError(t, err)
		require.Positive(t, ticks)
		requireProves(t, c, p, from, from+ticks)
	}
}

func TestDuelCircuitAgreesWithTheNativeTick(t *testing.T) {
	c := must(duelEvaluator().Chunk(17))
	used := make([]bool, len(c.rows))
	for seed := range uint32(30) {
		r := rand.New(rand.NewPCG(uint64(seed), 1))
		p := record(c.Evaluator, must(duel.Game.Boot(randomDuel(r), 2, seed)), seed, randomInputs(r, 600))
		requireAgrees(t, c, p, r.IntN(len(p.inputs)), max(len(p.inputs)-5, 0))

		run := c.begin(p.at[0], nil)
		run.onRow = func(table, _ int) { used[table] = true }
		for _, inputs := range p.inputs {
			run.step(inputs)
		}
	}
	for table, ran := range used {
		require.True(t, ran, "no round reached table %d, %s", table, c.rows[table].Name)
	}
}

func TestDuelCircuitAgreesOnAFullPool(t *testing.T) {
	c := must(duelEvaluator().Chunk(17))
	length := slices.IndexFunc(c.Game.Fields, func(f world.Field) bool { return f.Path == "Shots.Len" })
	// Both stand on every pickup of a tall map, and fire upward.
	setup := json.RawMessage(`{"map": {"width": 2048, "height": 2048, "platforms": [], "spawns": [[900, 2016], [1200, 2016]],
		"pickups": [[900, 2030], [910, 2030], [1200, 2030], [1210, 2030]]}, "config": {"duration": 1300, "suddenDeath": 7200}}`)
	full := 0
	for seed := uint32(0); full < 3; seed++ {
		require.Less(t, seed, uint32(200), "too few rounds fill the pool")
		inputs := slices.Repeat([][]int64{{0, 0, 0, 1, 0, -1, 0, 0, 0, 1, 0, -1}}, 1300)
		p := record(c.Evaluator, must(duel.Game.Boot(setup, 2, seed)), seed, inputs)
		if tick := slices.IndexFunc(p.at, func(at Boundary) bool { return at.Values[length] == 24 }); tick > 0 {
			full++
			requireAgrees(t, c, p, tick-1, tick)
		}
	}
}
