package page

import (
	"context"
	"errors"
	"syscall/js"

	"github.com/tickproof/tickproof/host/client"
)

const (
	// queuedFrames is how many may wait to be read. With more, the socket closes and the client reconnects.
	queuedFrames = 1024

	// queuedBytes is how much may wait to be sent before packets are dropped. A later packet repeats them.
	queuedBytes = 64 << 10
)

// A browser does not say why.
var errSocket = errors.New("the connection was refused or lost")

// A socket is the browser's WebSocket.
type socket struct {
	js.Value
	frames   chan frame
	closed   context.Context
	handlers map[string]js.Func
}

type frame struct {
	data []byte
	text bool
}

func connect(ctx context.Context, url string) (client.Socket, error) {
	closed, markClosed := context.WithCancel(context.Background())
	opened := make(chan struct{})
	s := &socket{frames: make(chan frame, queuedFrames), closed: closed, handlers: map[string]js.Func{}}
	if err := catch(func() { s.Value = js.Global().Get("WebSocket").New(url) }); err != nil {
		markClosed()
		return nil, err
	}
	s.Set("binaryType", "arraybuffer")
	s.on("onopen", func(js.Value) { close(opened) })
	s.on("onclose", func(js.Value) { markClosed() })
	s.on("onmessage", func(event js.Value) {
		select {
		case s.frames <- frameOf(event.Get("data")):
		default:
			s.Call("close")
		}
	})
	select {
	case <-opened:
		return s, nil
	case <-closed.Done():
	case <-ctx.Done():
	}
	s.Close()
	return nil, errSocket
}

func frameOf(data js.Value) frame {
	if data.Type() == js.TypeString {
		return frame{[]byte(data.String()), true}
	}
	return frame{data: fromArray(uint8Array.New(data))}
}

func (s *socket) on(name string, handle func(event js.Value)) {
	s.handlers[name] = js.FuncOf(func(_ js.Value, args []js.Value) any { handle(args[0]); return nil })
	s.Set(name, s.handlers[name])
}

func (s *socket) Read(ctx context.Context) ([]byte, bool, error) {
	select {
	case f := <-s.frames:
		return f.data, f.text, nil
	case <-ctx.Done():
		return nil, false, ctx.Err()
	case <-s.closed.Done():
		if len(s.frames) == 0 {
			return nil, false, errSocket
		}
		f := <-s.frames // the host's last words say why it hung up
		return f.data, f.text, nil
	}
}

func (s *socket) Write(_ context.Context, data []byte, text bool) error {
	switch open := s.Get("readyState").Equal(s.Get("OPEN")); {
	case !open: // Read fails, once it has given all that came
	case text:
		s.Call("send", string(data))
	case s.Get("bufferedAmount").Int() < queuedBytes:
		s.Call("send", toArray(data))
	}
	return nil
}

func (s *socket) Close() {
	for name, handler := range s.handlers {
		s.Set(name, nil)
		handler.Release()
	}
	s.Call("close")
}
