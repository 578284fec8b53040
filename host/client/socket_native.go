//go:build !js

package client

import (
	"context"
	"time"

	"github.com/coder/websocket"

	"github.com/tickproof/tickproof/host/internal/protocol"
)

// pingEvery is how often a socket is tested, and pongWithin how long it then has to answer.
const (
	pingEvery  = 5 * time.Second
	pongWithin = 15 * time.Second
)

type nativeSocket struct {
	conn *websocket.Conn
	stop context.CancelFunc
}

func connect(ctx context.Context, url string) (Socket, error) {
	conn, _, err := websocket.Dial(ctx, url, nil) //nolint:bodyclose // Dial closes it
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(protocol.MaxFromHost)
	open, stop := context.WithCancel(context.Background())
	s := nativeSocket{conn, stop}
	go s.watch(open)
	return s, nil
}

// watch closes a socket whose other end has vanished without a word.
func (s nativeSocket) watch(ctx context.Context) {
	defer s.Close()
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pingEvery):
		}
		ping, cancel := context.WithTimeout(ctx, pongWithin)
		err := s.conn.Ping(ping)
		cancel()
		if err != nil {
			return
		}
	}
}

func (s nativeSocket) Read(ctx context.Context) ([]byte, bool, error) {
	kind, frame, err := s.conn.Read(ctx)
	return frame, kind == websocket.MessageText, err
}

func (s nativeSocket) Write(ctx context.Context, frame []byte, text bool) error {
	if text {
		return s.conn.Write(ctx, websocket.MessageText, frame)
	}
	return s.conn.Write(ctx, websocket.MessageBinary, frame)
}

func (s nativeSocket) Close() {
	s.stop()
	_ = s.conn.CloseNow() // it may be closed already
}
