package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/cli/internal/tug"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

// requireSettled checks a demo's report against the ledger and the files.
func requireSettled(t *testing.T, home string, demo demoReport) {
	t.Helper()
	ledger, err := embedded.Open(t.Context(), demo.Ledger)
	require.NoError(t, err)
	defer func() { require.NoError(t, ledger.Close()) }()
	match, err := ledger.Match(t.Context(), demo.Match)
	require.NoError(t, err)
	require.Equal(t, deploy.Decided, match.Status)
	require.Equal(t, match.Winner, demo.Winner)
	require.Len(t, match.Terms.Starts, 3)
	require.Len(t, demo.Rounds, len(match.Rounds))
	for i, settled := range match.Rounds {
		r := demo.Rounds[i]
		proved := runJSON[verifyReport](t, "verify", r.Proof, "--transcript", r.Transcript, "--home", home)
		assert.Equal(t, []any{settled.Winner, settled.Ticks, settled.Seed}, []any{r.Winner, r.Ticks, r.Seed})
		assert.Equal(t, []any{settled.Winner, settled.Ticks, settled.Seed}, []any{proved.Winner, proved.Ticks, proved.Seed})
		assert.Equal(t, settled.Transcript, proved.TranscriptHash)
		assert.Equal(t, []int{0, 1}, settled.Signers.Seats)
		if i == len(match.Rounds)-1 {
			assert.Equal(t, proved.Posted, demo.Posted)
		}
	}
}

func transcripts(t *testing.T, demo demoReport) (all []*sim.Transcript) {
	t.Helper()
	for _, r := range demo.Rounds {
		transcript, err := sim.ReadTranscript(r.Transcript)
		require.NoError(t, err)
		all = append(all, transcript)
	}
	return all
}

func TestWhatASeedRepeats(t *testing.T) {
	t.Parallel()
	demo := func(home, seed string) demoReport {
		return runJSON[demoReport](t, "demo", "--home", home, "--seed", seed)
	}
	home, twin := t.TempDir(), t.TempDir()
	first := demo(home, "1")
	requireSettled(t, home, first)
	play := transcripts(t, first)

	assert.NotEqual(t, play[0].Inputs, transcripts(t, demo(home, "2"))[0].Inputs, "another seed has other bots")
	assert.Equal(t, play, transcripts(t, demo(twin, "1")), "other keys and another ledger repeat the play")
	again := demo(home, "1")
	assert.Equal(t, play, transcripts(t, again))
	assert.NotEqual(t, first.Match, again.Match)
	assert.Equal(t, play, transcripts(t, first), "the first match's files are kept")
}

func TestDemosShareAnEmptyHome(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	demos := make([]demoReport, 3)
	var group errgroup.Group
	for i := range demos {
		group.Go(func() error {
			stdout, err := exec.CommandContext(t.Context(), "games", "demo", "--json", "--seed", "1", "--home", home).Output()
			if !assert.NoError(t, err, "%s", stdout) {
				return err
			}
			return json.Unmarshal(stdout, &demos[i])
		})
	}
	require.NoError(t, group.Wait())
	folders := map[string]bool{}
	for _, demo := range demos {
		requireSettled(t, home, demo)
		folders[demo.Folder] = true
	}
	assert.Len(t, folders, len(demos))
}

// A tripwire is a stderr that cancels a context when a text is written.
type tripwire struct {
	text   string
	cancel func()
}

func (w tripwire) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte(w.text)) {
		w.cancel()
	}
	return len(line), nil
}

func TestAnInterruptedDemoLeavesNothingHalfWritten(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	args := []string{"games", "demo", "--json", "--seed", "1", "--home", home}
	for _, stage := range []string{"building", "making keys", "saving keys", "joined", "loading keys", "signed", "proving", "settled"} {
		ctx, cancel := context.WithCancel(t.Context())
		var stdout strings.Builder
		assert.Equal(t, exitInterrupted, run(ctx, args, &stdout, tripwire{stage, cancel}, testPrograms), stage)
		assert.JSONEq(t, `{"error": "interrupted"}`, stdout.String(), stage)
		assert.Empty(t, leftovers(t, home), stage)
		cancel()
	}
	requireSettled(t, home, runJSON[demoReport](t, args[1:]...))
}

type panickyBots struct{ world.Definition }

func (panickyBots) PlayBots(json.RawMessage, int, uint32, uint64) (*sim.Transcript, error) {
	panic("no idea")
}

func TestABotThatPanicsIsAnError(t *testing.T) {
	t.Parallel()
	compiled, err := os.ReadFile("internal/tug/circuit/program.json")
	require.NoError(t, err)
	programs := []*circuits.Program{circuits.NewProgram(panickyBots{&tug.Game}, compiled)}
	var output strings.Builder
	assert.Equal(t, exitFailure, run(t.Context(), []string{"games", "demo", "--home", t.TempDir()}, &output, &output, programs))
	assert.Regexp(t, `games: round 0: the program has a bug: .*demo_test.go:\d+: no idea\n$`, output.String())
}
