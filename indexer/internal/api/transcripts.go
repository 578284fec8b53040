package api

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/tickproof/tickproof/indexer/internal/replay"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

const transcriptPath = prefix + "/matches/{instance}/rounds/{round}/transcript"

var tooLarge = fmt.Sprintf("a transcript is at most %d MiB", sim.MaxTranscriptBytes>>20)

func (s *Server) addTranscripts() {
	huma.Register(s.api, huma.Operation{
		Method: http.MethodGet, Path: transcriptPath, OperationID: "getTranscript", Summary: "Download a round's transcript",
		Description: "That of a round on chain is rebuilt from its events, as far as it has come.",
		Responses:   map[string]*huma.Response{"200": {Content: transcriptContent()}},
	}, s.download)

	huma.Register(s.api, huma.Operation{
		Method: http.MethodPut, Path: transcriptPath, OperationID: "putTranscript", Summary: "Upload a settled round's transcript",
		Description: "It is stored only if its inputs, seed and setup are the settled round's. Inputs after the round's end " +
			"and state hashes are dropped. The size is limited: " + tooLarge + ".",
	}, s.upload)
	// Declared any sooner, the body would be read by huma, before an upload has its slot.
	s.api.OpenAPI().Paths[transcriptPath].Put.RequestBody = &huma.RequestBody{Required: true, Content: transcriptContent()}

	replay.Register(s.api, func(ctx context.Context, instance terms.Felt, round int) (world.Definition, *sim.Transcript, error) {
		ctx, cancel := context.WithTimeout(ctx, s.config.Limits.Query)
		defer cancel()
		game, transcript, err := s.config.Transcripts.Load(ctx, instance, round)
		return game, transcript, withStatus(err)
	})
}

func transcriptContent() map[string]*huma.MediaType {
	integer := &huma.Schema{Type: huma.TypeInteger}
	input := &huma.Schema{Type: huma.TypeArray, Items: integer, Nullable: true}
	return content("application/json", &huma.Schema{
		Type: huma.TypeObject, Description: "A transcript's file. Its further keys are the game's setup.",
		Required: []string{"format", "game", "seed", "inputs"},
		Properties: map[string]*huma.Schema{
			"format": integer, "game": {Type: huma.TypeString}, "seed": integer,
			"inputs": {Type: huma.TypeArray, Description: "By tick, then by seat.", Items: &huma.Schema{Type: huma.TypeArray, Items: input}},
		},
	})
}

type download struct {
	ContentType string `header:"Content-Type" hidden:"true"`
	Disposition string `header:"Content-Disposition" hidden:"true"`
	Body        []byte
}

func (s *Server) download(ctx context.Context, in *InRound) (*download, error) {
	ctx, cancel := context.WithTimeout(ctx, s.config.Limits.Query)
	defer cancel()
	data, err := s.config.Transcripts.Read(ctx, in.Instance, in.Round)
	return &download{"application/json", fmt.Sprintf(`attachment; filename="round-%d.json"`, in.Round), data}, withStatus(err)
}

type upload struct {
	InRound
	request *http.Request
	writer  http.ResponseWriter
}

func (u *upload) Resolve(ctx huma.Context) []error {
	u.request, u.writer = humago.Unwrap(ctx)
	return nil
}

func (s *Server) upload(ctx context.Context, in *upload) (*response[model.Round], error) {
	// A server with no deadlines has no way to set one, and must bound its clients itself.
	_ = http.NewResponseController(in.writer).SetReadDeadline(time.Now().Add(s.config.Limits.Upload))
	if in.request.ContentLength > sim.MaxTranscriptBytes {
		return nil, huma.NewError(http.StatusRequestEntityTooLarge, tooLarge)
	}
	if !s.uploads.take() {
		return nil, busy("the server takes %d uploads at once; try again", cap(s.uploads))
	}
	defer s.uploads.release()
	err := s.config.Transcripts.Put(ctx, in.Instance, in.Round, func() ([]byte, error) { return in.read(s.config.Limits.Upload) })
	if err != nil {
		return nil, withStatus(err)
	}
	round, err := s.config.Index.Round(ctx, in.Instance, in.Round)
	return &response[model.Round]{round}, withStatus(err)
}

func (u *upload) read(allowed time.Duration) ([]byte, error) {
	data, err := io.ReadAll(http.MaxBytesReader(u.writer, u.request.Body, sim.MaxTranscriptBytes))
	switch _, over := errors.AsType[*http.MaxBytesError](err); {
	case over:
		return nil, huma.NewError(http.StatusRequestEntityTooLarge, tooLarge)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, huma.NewError(http.StatusRequestTimeout, fmt.Sprintf("a transcript must arrive within %v", allowed))
	case err != nil:
		return nil, huma.Error400BadRequest("the body was cut short; send it again")
	}
	return data, nil
}
