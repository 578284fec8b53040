package abi

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	starter "github.com/tickproof/tickproof/examples/starter/game"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

func starterOnChain(t testing.TB) deploy.Registration {
	description, err := starter.Game.Describe()
	require.NoError(t, err)
	schedule, err := starter.Game.Schedule()
	require.NoError(t, err)
	return deploy.Registration{Description: description, Schedule: schedule}
}

func rulesOf(r deploy.Registration) (Rules, error) {
	wiring := Wiring{Components: make([]terms.Felt, len(r.Description.Components)), Systems: make([]terms.Felt, len(r.Description.Systems))}
	return NewRules(r.Description, r.Schedule, wiring)
}

func TestAScheduleThatDoesNotFitItsGameIsRefused(t *testing.T) {
	for says, action := range map[string]world.Action{
		"not among its kinds":                        {Each: "Ghosts"},
		"not among its systems":                      {Call: &world.Call{System: "game.cheat"}},
		"names game.Order where there is none":       {On: "game.Order"},
		"names components.Score where there is none": {Each: "Units", Steps: []world.Action{{On: "components.Score"}}},
		`argument from "spawner"`:                    {Call: &world.Call{System: "game.earn", Args: []world.Arg{{From: world.FromSpawner}}}},
	} {
		r := starterOnChain(t)
		r.Schedule.Tick = append(r.Schedule.Tick, action)
		_, err := rulesOf(r)
		require.ErrorContains(t, err, says)
	}
	r := starterOnChain(t)
	r.Schedule.Missing[0] = new(int64(3))
	_, err := rulesOf(r)
	require.ErrorContains(t, err, "Players[0].Command.Opcode out of its range")
}

// Anyone can deploy a game on chain with any description and schedule.
func FuzzRules(f *testing.F) {
	r := starterOnChain(f)
	for _, schedule := range []*world.Schedule{r.Schedule, {}} {
		encoded, err := json.Marshal(description{Format: descriptionFormat, Description: r.Description, Schedule: schedule})
		require.NoError(f, err)
		f.Add(encoded)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		read, err := ReadDescription(packed(t, text))
		if err != nil || !read.OnChain() {
			return
		}
		if rules, err := rulesOf(read); err == nil {
			fields := 0
			for _, cell := range rules.Cells {
				require.Equal(t, fields, cell.Field)
				fields += len(cell.fields)
			}
			require.Len(t, read.Description.Fields, fields)
		}
	})
}

func TestAComponentWithNoFieldsTakesNoPlace(t *testing.T) {
	plain, err := rulesOf(starterOnChain(t))
	require.NoError(t, err)
	r := starterOnChain(t)
	earn := r.Schedule.Tick[1].Steps[0].Call
	earn.Args = append(earn.Args, world.Arg{From: world.FromEntity, Name: "game.Tag", Pointer: true})
	r.Schedule.Tick = append(r.Schedule.Tick, world.Action{On: "game.Tag", Steps: r.Schedule.Tick})
	tagged, err := rulesOf(r)
	require.NoError(t, err)
	require.Equal(t, plain.felts, tagged.felts)
}
