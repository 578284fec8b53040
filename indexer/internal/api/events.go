package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/tickproof/tickproof/indexer/internal/store"
	"github.com/tickproof/tickproof/indexer/model"
)

// batch is the most notices that the server holds for one listener. The rest wait in the index.
const batch = 200

type subscription struct {
	OfGame
	Instance filter          `query:"instance" doc:"Only this match."`
	After    optional[int64] `query:"after" minimum:"0" doc:"Start after the event of this id. By default the stream starts now."`
	Resume   string          `header:"Last-Event-ID" doc:"Like after, and comes before it."`
}

// wants reports whether a notice passes the filters. One that names no game is for everybody.
func (in *subscription) wants(n model.Notice) bool {
	return n.Game.IsZero() && n.Instance.IsZero() ||
		(in.Game.IsZero() || in.Game.Felt == n.Game) && (in.Instance.IsZero() || in.Instance.Felt == n.Instance)
}

func (s *Server) addEvents() {
	events := &huma.Schema{Type: huma.TypeArray, Items: &huma.Schema{
		Type: huma.TypeObject, Required: []string{"id", "event", "data"},
		Properties: map[string]*huma.Schema{
			"id":    {Type: huma.TypeInteger, Format: "int64"},
			"event": {Type: huma.TypeString, Enum: []any{"change", "removal", "reorg", "reset"}},
			"data":  schemaOf[model.Notice](s.api),
		},
	}}
	huma.Register(s.api, huma.Operation{
		Method: http.MethodGet, Path: prefix + "/events", OperationID: "streamEvents", Summary: "Follow changes, removals and reorgs",
		Description: "Server-sent events, each of which says what to read again. After a reset, read everything again: " +
			"the events since the given id are no longer kept.",
		Responses: map[string]*huma.Response{"200": {Description: "An endless stream", Content: content("text/event-stream", events)}},
	}, s.subscribe)
}

func (s *Server) subscribe(ctx context.Context, in *subscription) (_ *huma.StreamResponse, err error) {
	l := &listener{Config: &s.config, subscription: in, after: in.After.value}
	if in.Resume != "" {
		if l.after, err = strconv.ParseInt(in.Resume, 10, 64); err != nil || l.after < 0 {
			return nil, huma.Error422UnprocessableEntity("header.Last-Event-ID: want the id of an event, which is a whole number")
		}
	} else if !in.After.set {
		if l.after, err = s.config.Index.LastNotice(ctx); err != nil {
			return nil, err
		}
	}
	if !s.listeners.take() {
		return nil, busy("the server takes %d listeners at once; try again", cap(s.listeners))
	}
	return &huma.StreamResponse{Body: func(ctx huma.Context) {
		defer s.listeners.release()
		r, w := humago.Unwrap(ctx)
		w.Header().Set("Content-Type", "text/event-stream")
		w.Header().Set("X-Accel-Buffering", "no") // or nginx would hold the events back
		if r.Method != http.MethodHead {
			l.serve(r.Context(), w)
		}
	}}, nil
}

type stopKey struct{}

// WithStop returns a base context for requests. When ctx ends, so do their event streams, but nothing else.
func WithStop(ctx context.Context) context.Context {
	return context.WithValue(context.WithoutCancel(ctx), stopKey{}, ctx)
}

// A listener reads the index at its own pace, so it shares nothing that it could hold up.
type listener struct {
	*Config
	*subscription
	after   int64 // the last notice that it has read
	pending bytes.Buffer
}

func (l *listener) serve(ctx context.Context, w http.ResponseWriter) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if stop, ok := ctx.Value(stopKey{}).(context.Context); ok {
		defer context.AfterFunc(stop, cancel)()
	}
	poll, keepAlive := time.NewTicker(l.Limits.Poll), time.NewTicker(l.Limits.KeepAlive)
	defer poll.Stop()
	defer keepAlive.Stop()
	// A bare id lets a client resume from here even if no event is for it.
	fmt.Fprintf(&l.pending, "retry: 2000\nid: %d\n\n", l.after)
	for ctx.Err() == nil {
		changed := l.Index.Changed()
		more, err := l.read(ctx)
		if err != nil && ctx.Err() == nil {
			l.Log.Error("an event stream was ended", "error", err)
		}
		if l.flush(w) != nil || err != nil {
			return
		} else if more {
			continue
		}
		select {
		case <-changed:
		case <-poll.C:
		case <-keepAlive.C:
			fmt.Fprintf(&l.pending, ": keep-alive\nid: %d\n\n", l.after)
		case <-ctx.Done():
		}
	}
}

func (l *listener) read(ctx context.Context) (more bool, err error) {
	notices, err := l.Index.Notices(ctx, l.after, batch)
	if errors.Is(err, store.ErrNoticesGone) {
		var last int64
		last, err = l.Index.LastNotice(ctx)
		notices = []model.Notice{{ID: last, Type: "reset", Time: time.Now().Unix()}}
	}
	if err != nil {
		return false, err
	}
	for _, n := range notices {
		if l.after = n.ID; l.wants(n) {
			data, _ := json.Marshal(n) // text, numbers and felts always encode
			fmt.Fprintf(&l.pending, "id: %d\nevent: %s\ndata: %s\n\n", n.ID, n.Type, data)
		}
	}
	return len(notices) == batch, nil
}

func (l *listener) flush(w http.ResponseWriter) error {
	if l.pending.Len() == 0 {
		return nil
	}
	// A writer that has no deadlines leaves it to its server to bound a client.
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Now().Add(l.Limits.Write))
	if _, err := l.pending.WriteTo(w); err != nil {
		return err
	}
	if err := control.Flush(); err != nil {
		return err
	}
	_ = control.SetWriteDeadline(time.Now().Add(l.Limits.KeepAlive + l.Limits.Write)) // HTTP/2 ends even an idle stream at its deadline
	return nil
}
