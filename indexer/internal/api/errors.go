package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tickproof/tickproof/indexer/internal/store"
	"github.com/tickproof/tickproof/indexer/internal/transcripts"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/internal/httpserve"
)

// withStatus gives a refusal its status. Any other error is left to become a 500.
func withStatus(err error) error {
	switch {
	case errors.Is(err, model.ErrNotFound):
		return huma.Error404NotFound(err.Error())
	case errors.Is(err, model.ErrBadQuery), errors.Is(err, transcripts.ErrOtherRound):
		return huma.Error422UnprocessableEntity(err.Error())
	case errors.Is(err, transcripts.ErrMalformed):
		return huma.Error400BadRequest(err.Error())
	case errors.Is(err, transcripts.ErrNotSettled), errors.Is(err, transcripts.ErrNoRules),
		errors.Is(err, transcripts.ErrOnChain), errors.Is(err, store.ErrOtherTranscript):
		return huma.Error409Conflict(err.Error())
	case errors.Is(err, context.DeadlineExceeded):
		return huma.Error503ServiceUnavailable("the index took too long to answer; try again")
	}
	return err
}

func busy(format string, args ...any) error {
	return huma.ErrorWithHeaders(huma.Error429TooManyRequests(fmt.Sprintf(format, args...)), http.Header{"Retry-After": {"5"}})
}

// explain sees every response. It puts a bad parameter's cause in the detail, and keeps an internal error's for the log.
func (s *Server) explain(ctx huma.Context, _ string, body any) (any, error) {
	problem, failed := body.(*huma.ErrorModel)
	if !failed {
		return body, nil
	}
	causes := httpserve.Causes(problem)
	switch {
	case problem.Status == http.StatusInternalServerError:
		if ctx.Context().Err() == nil {
			s.config.Log.Error("a request could not be answered", "operation", ctx.Operation().OperationID,
				"detail", problem.Detail, "error", causes)
		}
		return huma.Error500InternalServerError("the server could not answer; its log says why"), nil
	case causes != "":
		problem.Detail = causes
	}
	return problem, nil
}

// unrouted is the pattern of what would otherwise fall to the dashboard.
const unrouted = "/api/"

func (s *Server) noRoute(w http.ResponseWriter, r *http.Request) {
	var allowed []string
	probe := r.Clone(r.Context())
	for _, probe.Method = range []string{http.MethodGet, http.MethodHead, http.MethodPut} {
		if _, pattern := s.mux.Handler(probe); pattern != unrouted {
			allowed = append(allowed, probe.Method)
		}
	}
	if len(allowed) == 0 {
		httpserve.Refuse(w, http.StatusNotFound, "there is no such route; openapi.json lists them")
		return
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	httpserve.Refuse(w, http.StatusMethodNotAllowed, "this route takes only "+strings.Join(allowed, ", "))
}
