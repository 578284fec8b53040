package visit

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/host/client"
	"github.com/tickproof/tickproof/world"
)

// BenchmarkScene is most of what Go does for an animation frame. Run it as WebAssembly:
//
//	PATH=$PATH:$(go env GOROOT)/lib/wasm GOOS=js GOARCH=wasm go test -run '^$' -bench Scene
func BenchmarkScene(b *testing.B) {
	v := Begin(b.Context(), client.Options{Link: "http://127.0.0.1/play/#room.ticket", Games: []world.Definition{&duel.Game}, Connect: recital(nil).connect}, nil)
	require.NoError(b, v.meetGame(client.Status{Game: "duel", Seats: 2}))
	b.SetBytes(int64(len(v.Scene())))
	b.ReportAllocs()
	for b.Loop() {
		v.drawn = picture{}
		v.Scene()
	}
}
