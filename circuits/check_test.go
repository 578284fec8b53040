package circuits_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/circuits/internal/compile"
	"github.com/tickproof/tickproof/circuits/internal/front"
	"github.com/tickproof/tickproof/circuits/internal/testgames/flawed"
	"github.com/tickproof/tickproof/circuits/internal/testgames/orchard"
	orchardCircuit "github.com/tickproof/tickproof/circuits/internal/testgames/orchard/circuit"
	"github.com/tickproof/tickproof/internal/subset"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

type flawedGame = world.Game[flawed.State, flawed.Setup, flawed.Input]

var flawedSource = sync.OnceValues(func() (*subset.Source, error) {
	return subset.Load(context.Background(), "", "./internal/testgames/flawed")
})

// compileFlawed returns a game's stored program, and what go generate would warn of.
func compileFlawed(t *testing.T, game *flawedGame) (stored []byte, warning error) {
	t.Helper()
	source, err := flawedSource()
	require.NoError(t, err)
	described, err := compile.Describe(game)
	require.NoError(t, err)
	circuit, err := front.Compile(source, described)
	require.NoError(t, err)
	program, err := compile.Tune(circuit, game, "", func(err error) { warning = err })
	require.NoError(t, err)
	stored, err = program.Marshal()
	require.NoError(t, err)
	return stored, warning
}

// findFault also requires that the fault's transcript, once saved and read, shows it again.
func findFault(t *testing.T, program *circuits.Program) *circuits.Fault {
	t.Helper()
	report, err := program.Check(t.Context(), circuits.CheckOptions{})
	require.NoError(t, err)
	require.NotNil(t, report.Fault)
	saved, err := report.Fault.Transcript.Encode()
	require.NoError(t, err)
	read, err := sim.ParseTranscript(saved)
	require.NoError(t, err)
	if report.Fault.Kind != "start" { // which no transcript gets past
		again, ok := errors.AsType[*circuits.Fault](program.CheckRound(t.Context(), read))
		require.True(t, ok, "%v\n%s", report.Fault, saved)
		require.Equal(t, report.Fault.Kind, again.Kind)
	}
	return report.Fault
}

func inputsOf(t *testing.T, fault *circuits.Fault) string {
	t.Helper()
	text, err := json.Marshal(fault.Transcript.Inputs)
	require.NoError(t, err)
	return string(text)
}

func TestCheckFindsAndShrinksEachPlantedFault(t *testing.T) {
	for name, c := range map[string]struct {
		steps                 []world.Step
		kind, message, inputs string
		warns                 bool
	}{
		"a range that only rare play leaves": {
			[]world.Step{flawed.Pick}, "range", `^tick 6: Players\[\d\].Lock.Clicks: 6 is outside 0..5; widen`,
			`^\[.*\[37,0\].*\[66,0\].*\[95,0\].*\[124,0\].*\[153,0\].*\[182,0\].*\]$`, false,
		},
		"a range that the bots leave": {[]world.Step{flawed.Wind}, "range", `^tick 2: `, `^\[\[\[0,3\]\],\[\[0,3\]\]\]$`, true},
		"another setup and fewer players": {
			[]world.Step{flawed.Loosen}, "range", `^tick 1: Players\[0\].Lock.Clicks: [6-9] is`, `^\[\[\[0,0\],\[0,0\]\]\]$`, false,
		},
		"an event": {[]world.Step{flawed.Ring}, "event", `^tick 1: .*Alarm.Rings: .*world.On\[flawed.Alarm\]`, `\[200,0\]`, true},
		"an index": {[]world.Step{flawed.Index}, "panic", `^tick 1: .*flawed.go:\d+: panic: .*index out of range \[3\]`, `\[0,3\]`, true},
		"a pool's entity between passes": {
			[]world.Step{flawed.Strike, flawed.Flare, flawed.Cool}, "unprovable|range", `^tick 1: Sparks.*Level.*13 is outside 0..9`, `\[0,3\]`, true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			game := flawed.Game(c.steps...)
			stored, warning := compileFlawed(t, game)
			assert.Equal(t, c.warns, warning != nil, "%v", warning)
			if warning != nil {
				assert.ErrorContains(t, warning, "Run the game's check command")
			}
			fault := findFault(t, circuits.NewProgram(game, stored))
			assert.Regexp(t, c.kind, fault.Kind)
			assert.Regexp(t, c.message, fault.Error())
			assert.Regexp(t, c.inputs, inputsOf(t, fault))
		})
	}
}

func TestCheckFindsARoundThatNeverEnds(t *testing.T) {
	game := flawed.Game()
	game.Tick = append(game.Tick, flawed.Stall)
	stored, warning := compileFlawed(t, game)
	require.ErrorContains(t, warning, "not over")
	fault := findFault(t, circuits.NewProgram(game, stored))
	assert.Equal(t, "endless", fault.Kind)
	assert.Regexp(t, `^tick 100: Round.Tick: .*set Round.Over`, fault.Error())
	assert.Len(t, fault.Transcript.Inputs, 100)
}

var hidden struct {
	calls int
	last  int8
}

func countOutside(l *flawed.Lock) {
	if hidden.calls++; hidden.calls%500 == 0 {
		l.Clicks = 1 - l.Clicks
	}
}

func rememberOutside(l *flawed.Lock, in flawed.Input, id world.ID) {
	if id == world.Seat(0) {
		l.Clicks, hidden.last = int32(max(hidden.last, 0)), in.Turn
	}
}

func TestCheckFindsStateOutsideTheSnapshot(t *testing.T) {
	for _, system := range []world.Step{countOutside, rememberOutside} {
		fault := findFault(t, circuits.NewProgram(flawed.Game(system), nil))
		assert.Equal(t, "snapshot", fault.Kind)
		assert.Regexp(t, `Lock.Clicks: it is \d, but \d when the tick runs again from a snapshot; .*package variable`, fault.Error())
		assert.LessOrEqual(t, len(fault.Transcript.Inputs), 2)
	}
}

func changeConstant(c *flawed.Clock, in flawed.Input) { c.Slack += int32(in.Turn) }

func TestCheckNeedsNoCircuitToFindANativeFault(t *testing.T) {
	assert.Equal(t, "constant", findFault(t, circuits.NewProgram(flawed.Game(changeConstant), nil)).Kind)

	game := flawed.Game()
	game.Start = func(s *flawed.State, setup *flawed.Setup) {
		s.Clock.Duration, s.Players[0].Clicks = setup.Duration, setup.Slack
	}
	assert.Regexp(t, `^tick 0: .*after Start: Players\[0\].Lock.Clicks: \d is outside`, findFault(t, circuits.NewProgram(game, nil)).Error())

	_, err := circuits.NewProgram(flawed.Game(flawed.Sound), nil).Check(t.Context(), circuits.CheckOptions{})
	require.EqualError(t, err, "flawed: its circuit is not generated yet; run `go generate ./...`")
}

// edited is the orchard as if a system had been changed since go generate: it takes some inputs for others.
type edited struct {
	world.Definition
	change func(row []int64) []int64
}

type editedMachine struct {
	world.Machine
	edited
}

func (e edited) Boot(setup json.RawMessage, players int, seed uint32) (world.Machine, error) {
	m, err := e.Definition.Boot(setup, players, seed)
	return editedMachine{m, e}, err
}

func (m editedMachine) Step(row []int64)     { m.Machine.Step(m.change(row)) }
func (m editedMachine) Clone() world.Machine { return editedMachine{m.Machine.Clone(), m.edited} }

func readOrchard(t *testing.T) []byte {
	t.Helper()
	stored, err := os.ReadFile("internal/testgames/orchard/circuit/program.json")
	require.NoError(t, err)
	return stored
}

func TestAStaleCircuitIsNoticedAndItsDisagreementFound(t *testing.T) {
	program := circuits.NewProgram(edited{&orchard.Game, func(row []int64) []int64 {
		return append([]int64{min(row[0], 0)}, row[1:]...) // player 0 no longer walks right
	}}, readOrchard(t))
	const stale = "the generated circuit is stale, since a system or Start has changed; run go generate"
	_, err := program.Circuit(0)
	require.EqualError(t, err, "orchard: "+stale)

	fault := findFault(t, program)
	assert.Equal(t, "tick 1: Pickers[0].Spot.X: it is 0, but 1 in the circuit; "+stale, fault.Error())
	assert.Equal(t, "[[[1,0,0],[0,0,0]]]", inputsOf(t, fault))
}

func TestAChangeThatNoProbeReachesIsNoticedInTheSource(t *testing.T) {
	stored := readOrchard(t)
	at := bytes.Index(stored, []byte(`"scrape":"`)) + len(`"scrape":"`)
	stored[at] = 'x'
	_, err := circuits.NewProgram(&orchard.Game, stored).Circuit(0)
	require.EqualError(t, err, "orchard: the generated circuit is stale, since orchard.scrape has changed; run go generate")
}

func TestCheckPassesASoundGameAndFollowsItsSeed(t *testing.T) {
	game := flawed.Game(flawed.Sound)
	stored, warning := compileFlawed(t, game)
	require.NoError(t, warning)
	report, err := circuits.NewProgram(game, stored).Check(t.Context(), circuits.CheckOptions{})
	require.NoError(t, err)
	assert.Nil(t, report.Fault)
	assert.Positive(t, report.CircuitTicks)
	assert.Positive(t, report.Chunks)

	var reports []*circuits.CheckReport
	for _, seed := range []uint64{1, 1, 2} {
		report, err := circuits.NewProgram(flawed.Game(flawed.Pick), nil).Check(t.Context(), circuits.CheckOptions{Seed: seed})
		require.NoError(t, err)
		require.NotNil(t, report.Fault)
		reports = append(reports, report)
	}
	assert.Equal(t, reports[0], reports[1])
	assert.NotEqual(t, reports[0], reports[2])
}

func TestCheckReportsABadBotAndHeedsItsLimits(t *testing.T) {
	game := flawed.Game(flawed.Sound)
	game.Bot = func(int, uint64) func(*flawed.State) flawed.Input {
		return func(*flawed.State) flawed.Input { return flawed.Input{Turn: 9} }
	}
	_, err := circuits.NewProgram(game, nil).Check(t.Context(), circuits.CheckOptions{})
	require.ErrorContains(t, err, "turn 9 is outside -3..3; mend the game's Bot")

	_, err = orchardCircuit.Program.Check(t.Context(), circuits.CheckOptions{Effort: -1})
	require.ErrorContains(t, err, "outside 1..10000")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = orchardCircuit.Program.Check(ctx, circuits.CheckOptions{Effort: circuits.MaxEffort})
	require.ErrorIs(t, err, context.Canceled)
}
