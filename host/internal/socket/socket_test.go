package socket

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/host/internal/protocol"
)

// deaf returns the host's end of a socket whose member reads nothing.
func deaf(t *testing.T) *Conn {
	accepted := make(chan *Conn, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, _ := Accept(w, r, 1) // Dial reports a failure
		accepted <- conn
	}))
	t.Cleanup(server.Close)
	member, _, err := websocket.Dial(t.Context(), server.URL, nil)
	require.NoError(t, err)
	conn := <-accepted
	t.Cleanup(func() {
		_ = member.CloseNow()
		conn.Close()
	})
	return conn
}

var large = protocol.Refused{Reason: strings.Repeat("x", 1<<20)}

func TestAMemberWhoFallsBehindIsDropped(t *testing.T) {
	conn := deaf(t)
	for range 2 * queueLength {
		conn.Send(large)
	}
	_, err := conn.Read(nil)
	require.ErrorIs(t, err, ErrGone)
}

func TestWhatMayBeLostDropsNobody(t *testing.T) {
	conn := deaf(t)
	for range 2 * queueLength {
		conn.Offer(large)
		conn.Packet([]byte("a packet"))
	}
	require.NoError(t, conn.alive.Err())
	require.LessOrEqual(t, len(conn.queue), queueLength/8)
}
