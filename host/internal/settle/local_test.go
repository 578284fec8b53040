package settle

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/deploy/ledgertest"
	"github.com/tickproof/tickproof/internal/matchdir"
)

func TestOneRoundIsProvedAtATime(t *testing.T) {
	program, keys, err := ledgertest.Game()
	require.NoError(t, err)
	transcript, err := program.Game().PlayBots(nil, 2, 1, 1)
	require.NoError(t, err)
	local := NewLocal(nil, time.Second)
	var proving, proved atomic.Int32
	var group errgroup.Group
	for range 3 {
		job := Job{Keys: keys, Dir: matchdir.Dir(t.TempDir()), Progress: func(done, total int) {
			switch done {
			case 0:
				assert.EqualValues(t, 1, proving.Add(1))
			case total:
				proving.Add(-1)
				proved.Add(1)
			}
		}}
		require.NoError(t, transcript.WriteFile(job.Dir.TranscriptFile(0)))
		group.Go(func() error {
			_, err := local.prove(t.Context(), job)
			return err
		})
	}
	require.NoError(t, group.Wait())
	require.EqualValues(t, 3, proved.Load())
}
