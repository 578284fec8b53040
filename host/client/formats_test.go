package client

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/internal/fixture"
	"github.com/tickproof/tickproof/internal/matchdir/matchfile"
	"github.com/tickproof/tickproof/sim"
)

func TestAStoredJournalHasWhatWasPlayedAndSigned(t *testing.T) {
	fixture.Each(t, "project", func(t *testing.T, dir string) {
		find := func(pattern string) string { return must(filepath.Glob(filepath.Join(dir, "one", pattern)))[0] }
		j := must(parseJournal(must(os.ReadFile(find("signed/*/journal")))))
		transcript := must(sim.ReadTranscript(find("matches/*/round-0.json")))
		require.True(t, j.accepted)
		require.Equal(t, fixture.Load[matchfile.Signature](t, find("matches/*/round-0.signature-0.json")).Transcript, j.signed[0].hash)
		require.Len(t, transcript.Inputs, j.signed[0].ticks)
		for tick, row := range transcript.Inputs {
			require.EqualValues(t, row[0], j.played[tick])
		}
	})
}
