// Package replay serves a stored round to the viewer, by playing its transcript again.
//
//   - To add the routes, call [Register].
//   - For a round's length and rate, see [Summary]; for how it looks, [Scenes]; for its state, [Values].
package replay

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

const route = "/api/v1/matches/{instance}/rounds/{round}/replay"

// A Loader finds a round. Its errors are sent as they are.
type Loader func(ctx context.Context, instance terms.Felt, round int) (world.Definition, *sim.Transcript, error)

// A Summary is what a viewer needs before the first scene.
type Summary struct {
	Game    string `json:"game"`
	Ticks   int    `json:"ticks" doc:"The last tick. The first is 0."`
	Rate    int    `json:"rate" doc:"Ticks in a second of play."`
	Version string `json:"version" doc:"Identifies the transcript."`
}

// Request names a round. It is exported, as huma fills in only such groups of parameters.
type Request struct {
	Instance terms.Felt `path:"instance" doc:"The match's instance id."`
	Round    int        `path:"round" minimum:"0"`
	Version  string     `query:"version" maxLength:"64" doc:"The summary's. It spares reading the transcript again, and a different transcript is refused."`
}

func (r Request) request() Request { return r }

type scenesRequest struct {
	Request
	From  int `query:"from" minimum:"0" doc:"The first tick."`
	Count int `query:"count" minimum:"1" maximum:"300" default:"120" doc:"The most ticks. Fewer come if their scenes are large, but at least one."`
}

type valuesRequest struct {
	Request
	Tick int    `query:"tick" minimum:"0"`
	Of   string `query:"of" required:"true" maxLength:"500" doc:"A part of the state, such as Players[0], Shots[3] or Board.Heights[1][2]."`
}

// Register adds the routes under a round's /replay.
func Register(api huma.API, load Loader) {
	rounds := newShelf(load)
	get(api, rounds, "", "getReplay", "Say how long a round's replay is",
		func(r *round, _ Request) (Summary, error) { return r.summary() })
	get(api, rounds, "/scenes", "getReplayScenes", "Draw a range of a round's ticks",
		func(r *round, in scenesRequest) (Scenes, error) { return r.scenes(in.From, in.Count) })
	get(api, rounds, "/values", "getReplayValues", "Read an entity, a resource or a tile at a tick",
		func(r *round, in valuesRequest) (Values, error) { return r.values(in.Tick, in.Of) })
}

type response[O any] struct{ Body O }

func get[I interface{ request() Request }, O any](api huma.API, rounds *shelf, path, id, summary string, read func(*round, I) (O, error)) {
	operation := huma.Operation{Method: http.MethodGet, Path: route + path, OperationID: id, Summary: summary}
	huma.Register(api, operation, func(ctx context.Context, in *I) (*response[O], error) {
		var out response[O]
		err := rounds.use(ctx, (*in).request(), func(r *round) (err error) {
			out.Body, err = read(r, *in)
			return err
		})
		return &out, err
	})
}
