// Package api serves an index over HTTP. Make a [Server] with [New].
//
//   - The routes that read the index are in reads.go, and those of transcripts in transcripts.go.
//   - The event stream is in events.go, and /healthz and /metrics are in monitor.go.
//   - What /openapi.json says of each type is in schemas.go, and how errors are sent in errors.go.
package api

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/tickproof/tickproof/indexer/internal/dashboard"
	"github.com/tickproof/tickproof/indexer/internal/transcripts"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/internal/httpserve"
)

const prefix = "/api/v1"

// An Index is what a server reads.
type Index interface {
	model.Reader
	Notices(ctx context.Context, after int64, limit int) ([]model.Notice, error)
	LastNotice(ctx context.Context) (int64, error)
	Changed() <-chan struct{}
}

// Limits bound what clients can take of a server.
type Limits struct {
	Query time.Duration // to answer a read

	Uploads int           // at once
	Upload  time.Duration // to send one

	Listeners int           // to the event stream, at once
	Write     time.Duration // for a listener to take one batch of events
	KeepAlive time.Duration // the longest silence
	Poll      time.Duration // between looks for what another process has indexed
}

// DefaultLimits are those that docs/indexer.md states.
var DefaultLimits = Limits{
	Query:   20 * time.Second,
	Uploads: 4, Upload: 30 * time.Second,
	Listeners: 256, Write: 10 * time.Second, KeepAlive: 15 * time.Second, Poll: time.Second,
}

// Config is all that a server needs.
type Config struct {
	Index       Index
	Transcripts *transcripts.Keeper
	Health      func(context.Context) model.Health
	Log         *slog.Logger
	Limits      Limits
}

// A Server is the API and the dashboard.
type Server struct {
	config    Config
	mux       measuredMux
	api       huma.API
	origins   http.CrossOriginProtection
	uploads   slots
	listeners slots
}

// New returns a server. It starts nothing.
func New(config Config) (*Server, error) {
	s := &Server{config: config, uploads: make(slots, config.Limits.Uploads), listeners: make(slots, config.Limits.Listeners)}
	s.mux = newMeasuredMux()
	s.api = humago.New(s.mux, huma.Config{
		OpenAPI: &huma.OpenAPI{
			Info: &huma.Info{
				Title: "tickproof indexer", Version: "1",
				Description: "The games and matches of one ledger. Times are Unix seconds. Rounds and seats count from 0.",
			},
			Servers:    []*huma.Server{{URL: "."}}, // wherever it is mounted
			Components: &huma.Components{Schemas: newRegistry()},
		},
		Formats:                      map[string]huma.Format{"application/json": huma.DefaultJSONFormat, "json": huma.DefaultJSONFormat},
		RejectUnknownQueryParameters: true,
		Transformers:                 []huma.Transformer{s.explain},
	})
	s.addReads()
	s.addTranscripts()
	s.addEvents()
	s.addMonitoring()

	tighten(s.api.OpenAPI().Components.Schemas)
	description, err := json.Marshal(s.api.OpenAPI())
	if err != nil {
		return nil, err
	}
	s.mux.HandleFunc("GET /openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(description) // a client that has left cannot be told
	})
	s.mux.HandleFunc(unrouted, s.noRoute)
	s.mux.HandleFunc("/", dashboard.Handler().ServeHTTP)
	return s, nil
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-cache") // a reorg can change any answer
	if s.origins.Check(r) != nil {
		httpserve.Refuse(w, http.StatusForbidden, "a page of another site may not send this; use a client that is not a browser")
		return
	}
	s.mux.ServeHTTP(w, r)
}

// slots let in so many at once, and keep nobody waiting.
type slots chan struct{}

func (s slots) take() bool {
	select {
	case s <- struct{}{}:
		return true
	default:
		return false
	}
}

func (s slots) release() { <-s }
