package probe_test

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/stretchr/testify/require"

	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/systems/internal/probe"
	"github.com/tickproof/tickproof/systems/internal/probe/circuit"
	"github.com/tickproof/tickproof/world"
)

const tolerance = 0.02

// outputs are the state's fields by the columns that give them.
var outputs = map[string]string{
	"want_vx": "Bodies[0].Velocity.X", "want_vy": "Bodies[0].Velocity.Y", "want_vz": "Bodies[0].Velocity.Z",
	"want_x": "Bodies[0].Position.X", "want_y": "Bodies[0].Position.Y", "want_z": "Bodies[0].Position.Z",
}

// A row of probes.csv is the formulas evaluated in floating point.
type row struct {
	setup   probe.Setup
	command probe.Input
	want    map[string]float64 // by field
}

func readRows(t *testing.T) (rows []row) {
	file, err := os.Open("testdata/probes.csv")
	require.NoError(t, err)
	records, err := csv.NewReader(file).ReadAll()
	require.NoError(t, err)
	require.NoError(t, file.Close())
	for _, record := range records[1:] {
		cells := map[string]float64{}
		for i, cell := range record {
			if i > 0 && cell != "" {
				cells[records[0][i]], err = strconv.ParseFloat(cell, 64)
				require.NoError(t, err)
			}
		}
		whole := func(column string) int32 { return int32(cells[column]) }
		fixed := func(column string) int32 { return int32(cells[column] * probe.Unit) }
		set := func(column string) bool { return cells[column] != 0 }
		r := row{
			setup: probe.Setup{
				Policy:   probe.Policy(slices.Index([]string{"surface", "flight", "step"}, record[0])),
				Millis:   whole("dt_ms"),
				Velocity: c.Velocity{X: fixed("vx"), Y: fixed("vy"), Z: fixed("vz")},
				Surface: c.Surface{
					Walking: set("walking"), Slick: set("slick"), KnockedBack: set("knockedBack"), Depth: whole("depth"),
					Braking: set("braking"), Floating: set("floating"), Sliding: set("sliding"),
				},
			},
			command: probe.Input{X: whole("cmd_x"), Y: whole("cmd_y"), Z: whole("cmd_z")},
			want:    map[string]float64{},
		}
		for column, path := range outputs {
			if want, given := cells[column]; given {
				r.want[path] = want
			}
		}
		require.GreaterOrEqual(t, len(r.want), 3)
		rows = append(rows, r)
	}
	require.Len(t, rows, 354)
	return rows
}

// A runner gives every field after one tick, natively and as the circuit computes it.
type runner func(setup probe.Setup, command probe.Input) (native, proved map[string]int64)

// newRunner's runner also requires every constraint of the round's chunk to hold.
func newRunner(t *testing.T) runner {
	description, err := probe.Game.Describe()
	require.NoError(t, err)
	tick, err := circuit.Program.TickCircuit()
	require.NoError(t, err)
	chunk, err := circuit.Program.Circuit(0)
	require.NoError(t, err)
	return func(setup probe.Setup, command probe.Input) (native, proved map[string]int64) {
		play, err := probe.Game.NewPlay(&setup, 1, 0)
		require.NoError(t, err)
		require.NoError(t, play.Submit(0, command))
		require.NoError(t, play.Step())
		_, err = chunk.Profile(t.Context(), play.Transcript(), nil)
		require.NoError(t, err, "%+v, %+v", setup, command)

		machine, inputs, err := probe.Game.Load(play.Transcript())
		require.NoError(t, err)
		assignment, err := tick.Assign(machine.Values(), inputs[0])
		require.NoError(t, err)
		machine.Step(inputs[0])
		native, proved = map[string]int64{}, map[string]int64{}
		for i, value := range machine.Values() {
			if field := description.Fields[i]; field.Role == world.RoleVariable {
				native[field.Path], proved[field.Path] = value, signed(t, assignment.After[i].(fr.Element))
			}
		}
		return native, proved
	}
}

func signed(t *testing.T, e fr.Element) int64 {
	sign := int64(1)
	if !e.IsUint64() {
		sign = -1
		e.Neg(&e)
	}
	require.True(t, e.IsUint64())
	return sign * int64(e.Uint64())
}

func TestEveryProbeIsMetNativelyAndInTheCircuit(t *testing.T) {
	run, worst := newRunner(t), 0.0
	for i, r := range readRows(t) {
		native, proved := run(r.setup, r.command)
		for how, state := range map[string]map[string]int64{"natively": native, "in the circuit": proved} {
			for path, want := range r.want {
				place := fmt.Sprintf("line %d, %s %s", i+2, path, how)
				require.Contains(t, state, path)
				got := float64(state[path]) / probe.Unit
				require.InDelta(t, want, got, tolerance, place)
				if worst = max(worst, math.Abs(got-want)); want == 0 {
					require.Zero(t, got, place)
				}
			}
		}
	}
	t.Logf("the largest error is %.4f", worst)
}

func TestTheCircuitAgreesBetweenTheProbes(t *testing.T) {
	run, random := newRunner(t), rand.New(rand.NewPCG(4, 4))
	upTo := func(most int32) int32 {
		return []int32{0, most, -most, random.Int32N(2*most+1) - most, random.Int32N(2*most+1) - most}[random.IntN(5)]
	}
	coin := func() bool { return random.IntN(3) == 0 }
	for range 150 {
		fastest := int32(1) << (8 + random.IntN(13))
		native, proved := run(probe.Setup{
			Policy: probe.Policy(random.IntN(3)), Millis: random.Int32N(501) >> random.IntN(8),
			Velocity: c.Velocity{X: upTo(fastest), Y: upTo(fastest), Z: upTo(fastest)},
			Surface: c.Surface{
				Walking: !coin(), Slick: coin(), KnockedBack: coin(), Depth: random.Int32N(4),
				Braking: coin(), Floating: coin(), Sliding: coin(),
			},
		}, probe.Input{X: upTo(127), Y: upTo(127), Z: upTo(127)})
		require.Equal(t, native, proved)
	}
}
