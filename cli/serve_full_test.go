//go:build full && unix

package cli

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/cli/internal/manifest"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/terms"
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

func TestServeKeepsNodesApartAndStartsFromTheManifest(t *testing.T) {
	t.Parallel()
	node, home, path := devnet.Start(t), t.TempDir(), filepath.Join(t.TempDir(), manifest.File)
	public := node.Proxy(t, asPublic)
	serve := func(args ...string) (serveReport, string) {
		s := startServing(t, "games", append([]string{"serve", "--home", home, "--manifest", path, "--rpc"}, args...)...)
		await(t, s.URL+"healthz", func(h model.Health) bool { return h.OK && h.Ledger == "starknet" })
		return s.serveReport, s.stop()
	}
	other := filepath.Join(home, "other.db")
	_, stderr := serve(public, "--db", other)
	assert.Contains(t, stderr, "starts at block 0, which is slow; give --from-block")
	resumed, stderr := serve(public, "--db", other, "--from-block", "9")
	assert.Contains(t, stderr, "the index has begun")
	assert.Zero(t, resumed.FromBlock)

	for game, block := range map[string]uint64{"duel": 70, "rink": 50, "tug": 60} {
		for _, chain := range []string{"SN_SEPOLIA", "devnet SN_SEPOLIA"} {
			_, err := manifest.Add(path, chain, game, manifest.Deployment{
				Address: terms.NewFelt(block), Block: block, Key: terms.Hash{1}, Circuit: terms.Hash{1}, ChunkBits: 10,
			})
			require.NoError(t, err)
		}
	}
	network, _ := serve(public)
	assert.EqualValues(t, 50, network.FromBlock)
	first, _ := serve(node.URL)
	assert.Zero(t, first.FromBlock, "a devnet may have been restarted since")
	second, _ := serve(node.Proxy(t), "--from-block", "7")
	assert.EqualValues(t, 7, second.FromBlock)
	assert.Len(t, map[string]bool{network.Index: true, first.Index: true, second.Index: true}, 3)
}
