package transcripts_test

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/indexer/internal/follow"
	"github.com/tickproof/tickproof/indexer/internal/indextest"
	"github.com/tickproof/tickproof/indexer/internal/playtest"
	"github.com/tickproof/tickproof/indexer/internal/store"
	"github.com/tickproof/tickproof/indexer/internal/transcripts"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/internal/testlog"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// A countingIndex counts the questions about matches.
type countingIndex struct {
	*store.Store
	asked int
}

func (x *countingIndex) Instances(ctx context.Context, prefix string) ([]terms.Felt, error) {
	x.asked++
	return x.Store.Instances(ctx, prefix)
}

func (x *countingIndex) Match(ctx context.Context, instance terms.Felt) (model.Match, error) {
	x.asked++
	return x.Store.Match(ctx, instance)
}

func TestAFolderIsFollowed(t *testing.T) {
	indextest.EachEngine(t, func(t *testing.T, engine indextest.Engine) {
		ledger, dir := playtest.Ledger(t), filepath.Join(t.TempDir(), "matches")
		opened, err := store.Open(t.Context(), engine(t), ledger.Chain())
		require.NoError(t, err)
		defer func() { require.NoError(t, opened.Close()) }()
		index, log := &countingIndex{Store: opened}, new(testlog.Buffer)
		keeper, err := transcripts.New(index, []world.Definition{playtest.Game(t)})
		require.NoError(t, err)
		watch := func() *transcripts.Folder {
			return transcripts.NewFolder(dir, keeper, slog.New(slog.NewTextHandler(log, nil)))
		}
		folder, follower := watch(), follow.New(opened, ledger, follow.Options{})

		stored := func(m *playtest.Match, round int) bool {
			require.NoError(t, follower.Sync(t.Context()))
			require.NoError(t, folder.Scan(t.Context()))
			r, err := opened.Round(t.Context(), m.Instance, round)
			require.NoError(t, err)
			return r.Settlement != nil && r.Settlement.HasTranscript
		}
		write := func(name, file, text string) {
			require.NoError(t, os.MkdirAll(filepath.Join(dir, name), 0o755))
			require.NoError(t, os.WriteFile(filepath.Join(dir, name, file), []byte(text), 0o644))
		}
		name := func(m *playtest.Match) string { return m.Instance.String()[:18] }

		live := playtest.Open(t, ledger)
		assert.False(t, stored(live, 0), "there is no folder yet")
		write(name(live), "round-0.json", playtest.File(t, live.Play()))
		write("0x0123456789abcdef", "round-0.json", "of another ledger")
		write("notes", "round-0.json", "of no match")
		assert.False(t, stored(live, 0))
		first := live.Settle()
		assert.True(t, stored(live, 0), "it settled after its file came")

		second := live.Settle()
		assert.False(t, stored(live, 1))
		assert.Empty(t, log.String())
		write(name(live), "round-1.json", playtest.File(t, first))
		assert.False(t, stored(live, 1))

		longAgo := time.Now().Add(-time.Hour)
		require.NoError(t, os.Chtimes(dir, longAgo, longAgo))
		index.asked = 0
		for range 3 {
			assert.False(t, stored(live, 1))
		}
		assert.Zero(t, index.asked, "nothing is new")
		assert.Equal(t, 1, strings.Count(log.String(), "round-1.json"))
		assert.Contains(t, log.String(), "its seed is")

		write(name(live), "round-1.json", "\ufeff"+playtest.File(t, second))
		assert.True(t, stored(live, 1), "its file was mended")

		copied := playtest.Open(t, ledger)
		first, second = copied.Settle(), copied.Settle()
		assert.False(t, stored(copied, 0))
		write(strings.ToUpper(name(copied)), "round-0.json", playtest.File(t, first))
		assert.True(t, stored(copied, 0), "its folder came after the match ended")

		write(strings.ToUpper(name(copied)), "round-1.json", playtest.File(t, second))
		folder = watch()
		assert.True(t, stored(copied, 1), "it came while nothing watched")
	})
}
