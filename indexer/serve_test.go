package indexer_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer"
	"github.com/tickproof/tickproof/indexer/internal/playtest"
	"github.com/tickproof/tickproof/world"
)

// patience only keeps a test that fails from hanging.
const patience = 30 * time.Second

// serve returns the server's address, a function that tells it to stop, and one that waits for that.
func serve(t *testing.T, ledger deploy.Ledger, options indexer.Options) (address string, stop, wait func()) {
	options.DB = filepath.Join(t.TempDir(), "index.db")
	index, err := indexer.Open(t.Context(), ledger, options)
	require.NoError(t, err)
	require.NoError(t, index.Sync(t.Context()))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan struct{})
	go func() {
		defer close(done)
		assert.NoError(t, index.Serve(ctx, listener))
		assert.NoError(t, index.Close())
	}()
	wait = func() { <-done }
	t.Cleanup(wait)
	return listener.Addr().String(), stop, wait
}

// send writes a request's head, and returns the connection with a function that reads a response.
func send(t *testing.T, address, line, headers string) (net.Conn, func() *http.Response) {
	conn, err := net.Dial("tcp", address)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(patience)))
	_, err = fmt.Fprintf(conn, "%s HTTP/1.1\r\n%s\r\n\r\n", line, headers)
	require.NoError(t, err)
	replies := bufio.NewReader(conn)
	return conn, func() *http.Response {
		response, err := http.ReadResponse(replies, nil)
		require.NoError(t, err)
		return response
	}
}

func TestOnLoopbackOnlyKnownNamesAreAnswered(t *testing.T) {
	address, _, _ := serve(t, playtest.Ledger(t), indexer.Options{Hosts: []string{"Arena.test:443"}})
	for status, hosts := range map[int][]string{
		http.StatusOK:        {address, "[::1]:80", "LOCALHOST:7420", "localhost.", "arena.localhost", "arena.test"},
		http.StatusForbidden: {"rebound.test", "localhost.rebound.test:7420", "127.0.0.1.rebound.test", "notlocalhost", "x.arena.test"},
	} {
		for _, host := range hosts {
			_, reply := send(t, address, "GET /api/v1/games", "Host: "+host)
			assert.Equal(t, status, reply().StatusCode, host)
		}
	}
}

func TestStoppingEndsStreamsAndFinishesUploads(t *testing.T) {
	ledger := playtest.Ledger(t)
	match := playtest.Open(t, ledger)
	transcript := playtest.File(t, match.Settle())
	address, stop, wait := serve(t, ledger, indexer.Options{Games: []world.Definition{playtest.Game(t)}})

	_, listen := send(t, address, "GET /api/v1/events", "Host: localhost")
	stream := listen()
	upload, reply := send(t, address, fmt.Sprintf("PUT /api/v1/matches/%v/rounds/0/transcript", match.Instance),
		fmt.Sprintf("Host: localhost\r\nExpect: 100-continue\r\nContent-Length: %d", len(transcript)))
	require.Equal(t, http.StatusContinue, reply().StatusCode)

	stop()
	_, err := io.ReadAll(stream.Body)
	require.NoError(t, err, "the stream ends in good order")
	_, err = io.WriteString(upload, transcript)
	require.NoError(t, err)
	assert.Equal(t, http.StatusOK, reply().StatusCode)
	wait()
}

func TestOpenRefusesBadOptions(t *testing.T) {
	ledger, db := playtest.Ledger(t), filepath.Join(t.TempDir(), "index.db")
	for want, options := range map[string]indexer.Options{
		"Options.DB is empty":      {},
		"Options.Poll is negative": {DB: db, Poll: -1},
		"unsafe":                   {DB: db, Games: []world.Definition{&world.Game[struct{}, struct{}, struct{}]{Name: "unsafe"}}},
	} {
		_, err := indexer.Open(t.Context(), ledger, options)
		assert.ErrorContains(t, err, want)
	}
}
