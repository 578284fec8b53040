//go:build full && unix

package cli

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/internal/devnet"
)

// TestServeOnADevnet follows one node from two programs, of which the stranger lacks tug.
func TestServeOnADevnet(t *testing.T) {
	node, home := devnet.Start(t), t.TempDir()
	own := startServing(t, "games", "serve", "--rpc", node.URL, "--home", home)
	stranger := startServing(t, "tickproof", "serve", "--rpc", node.URL, "--home", t.TempDir())
	play := func(seed string) demoReport {
		demo := runJSON[demoReport](t, "demo", "--rpc", node.URL, "--home", home, "--seed", seed)
		awaitReplays(t, own.URL, demo)
		return demo
	}
	kept := play("1")
	requireIndexedWithoutRules(t, stranger.URL, kept)

	undone := play("2")
	until, _ := listenTo(t, own.URL)
	opening := await(t, matchURL(own.URL, undone)+"/transactions", func(model.Page[model.Transaction]) bool { return true }).Items[0]
	node.Do(t, "devnet_abortBlocks", map[string]any{"starting_block_id": map[string]any{"block_number": opening.Block}})
	replacement := play("3")
	until("event: reorg")
	until(fmt.Sprintf(`"type":"removal","game":"%v","instance":"%v"`, undone.Match.Game, undone.Match.Instance))
	until(fmt.Sprintf(`"kind":"ended","game":"%v","instance":"%v"`, replacement.Match.Game, replacement.Match.Instance))
	assert.Equal(t, http.StatusNotFound, request(t, http.MethodGet, matchURL(own.URL, undone), nil).StatusCode)
	awaitReplays(t, own.URL, kept)
	requireIndexedWithoutRules(t, stranger.URL, replacement)
	assert.Positive(t, await(t, own.URL+"healthz", func(h model.Health) bool { return h.LagSeconds == 0 }).Reorgs)

	node.Do(t, "devnet_restart", map[string]any{})
	for _, s := range []*served{own, stranger} {
		await(t, s.URL+"api/v1/games", func(games model.Page[model.Game]) bool { return len(games.Items) == 0 })
		assert.NotContains(t, s.stop(), "ERROR")
	}
}

func requireIndexedWithoutRules(t *testing.T, site string, demo demoReport) {
	t.Helper()
	match := matchURL(site, demo)
	assert.Equal(t, "tug", await(t, match, func(m model.Match) bool { return m.Status == deploy.Decided }).GameName)
	var posted []value
	for _, entity := range await(t, match+"/entities?kind=Players", func(model.Page[model.Entity]) bool { return true }).Items {
		field := entity.Components[0].Fields[0]
		posted = append(posted, value{fmt.Sprintf("Players[%d].Haul.%s", *entity.Seat, field.Name), field.Value})
	}
	assert.Equal(t, demo.Posted, posted)
	assert.Equal(t, demo.Rounds[0].L2Gas, await(t, match+"/rounds/0", func(model.Round) bool { return true }).Settlement.L2Gas)

	file, err := os.Open(demo.Rounds[0].Transcript)
	require.NoError(t, err)
	refusal := request(t, http.MethodPut, match+"/rounds/0/transcript", file) // which closes the file
	detail, err := io.ReadAll(refusal.Body)
	require.NoError(t, err)
	assert.Equal(t, http.StatusConflict, refusal.StatusCode)
	assert.Contains(t, string(detail), `built without \"tug\"`)
}
