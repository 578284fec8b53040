package host

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/tickproof/tickproof/internal/httpserve"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

const maxSpecBytes = 1 << 20

type (
	roomPath struct {
		Room string `path:"room" doc:"The room's id."`
	}
	roomBody struct{ Body Room }
	roomList struct {
		Rooms []Room `json:"rooms" nullable:"false"`
	}
)

// api returns the rooms API, which is behind the token, and its description, which is not.
func (h *Host) api() (handler http.Handler, description []byte, err error) {
	mux := http.NewServeMux()
	api := humago.New(mux, huma.Config{
		OpenAPI: &huma.OpenAPI{
			Info:     &huma.Info{Title: "tickproof host", Version: "1", Description: "The rooms of one host. Rounds and seats count from 0."},
			Servers:  []*huma.Server{{URL: ".."}}, // wherever it is mounted
			Security: []map[string][]string{{"token": {}}},
			Components: &huma.Components{
				Schemas: schemas(), SecuritySchemes: map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}},
			},
		},
		Formats:                      map[string]huma.Format{"application/json": huma.DefaultJSONFormat, "json": huma.DefaultJSONFormat},
		RejectUnknownQueryParameters: true,
		Transformers:                 []huma.Transformer{explain},
	})
	huma.Register(api, huma.Operation{
		OperationID: "createRoom", Method: http.MethodPost, Path: "/rooms", Summary: "Make a room",
		DefaultStatus: http.StatusCreated, MaxBodyBytes: maxSpecBytes, Errors: []int{401, 413, 422, 429},
	}, func(ctx context.Context, in *struct{ Body RoomSpec }) (*roomBody, error) {
		made, err := h.CreateRoom(ctx, in.Body)
		return &roomBody{made}, h.withStatus(err)
	})
	huma.Register(api, huma.Operation{
		OperationID: "listRooms", Method: http.MethodGet, Path: "/rooms", Summary: "List the rooms, oldest first", Errors: []int{401},
	}, func(context.Context, *struct{}) (*struct{ Body roomList }, error) {
		return &struct{ Body roomList }{roomList{h.Rooms()}}, nil
	})
	huma.Register(api, huma.Operation{
		OperationID: "getRoom", Method: http.MethodGet, Path: "/rooms/{room}", Summary: "Read a room", Errors: []int{401, 404},
	}, func(_ context.Context, in *roomPath) (*roomBody, error) {
		found, err := h.Room(in.Room)
		return &roomBody{found}, h.withStatus(err)
	})
	huma.Register(api, huma.Operation{
		OperationID: "closeRoom", Method: http.MethodDelete, Path: "/rooms/{room}", Summary: "Stop play in a room", Errors: []int{401, 404},
		Description: "Its signed rounds still settle, and a match that they leave undecided is abandoned at its deadline.",
	}, func(_ context.Context, in *roomPath) (*struct{}, error) {
		return nil, h.withStatus(h.CloseRoom(in.Room))
	})
	description, err = json.Marshal(api.OpenAPI())
	return h.operatorOnly(mux), description, err
}

// explain puts a bad request's cause in the detail, as the indexer's API does.
func explain(_ huma.Context, _ string, body any) (any, error) {
	if problem, failed := body.(*huma.ErrorModel); failed {
		problem.Detail = cmp.Or(httpserve.Causes(problem), problem.Detail)
	}
	return body, nil
}

func (h *Host) withStatus(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, ErrNoRoom):
		return huma.Error404NotFound(err.Error())
	case errors.Is(err, ErrBadSpec):
		return huma.Error422UnprocessableEntity(err.Error())
	case errors.Is(err, ErrFull):
		return huma.ErrorWithHeaders(huma.Error429TooManyRequests(err.Error()), http.Header{"Retry-After": {"5"}})
	case errors.Is(err, errStopped), errors.Is(err, context.Canceled):
		return huma.Error503ServiceUnavailable(errStopped.Error())
	}
	h.options.Log.Error("a request could not be answered", "error", err)
	return huma.Error500InternalServerError("the host could not answer; its log says why")
}

// operatorOnly reads nothing of a request that lacks the token.
func (h *Host) operatorOnly(next http.Handler) http.Handler {
	want := sha256.Sum256([]byte(h.options.Token)) // hashed, so that the time does not tell its length either
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		got := sha256.Sum256([]byte(strings.TrimSpace(token)))
		switch {
		case h.options.Token == "":
			httpserve.Refuse(w, http.StatusForbidden, "this host has no token, so its rooms API is off")
		case !strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare(got[:], want[:]) != 1:
			w.Header().Set("WWW-Authenticate", "Bearer")
			httpserve.Refuse(w, http.StatusUnauthorized, "the rooms API needs the operator's token: send the header Authorization: Bearer TOKEN")
		default:
			r = r.Clone(r.Context())
			r.Header.Set("Content-Type", "application/json") // curl -d calls it a form, and no other site's form has the token
			next.ServeHTTP(w, r)
		}
	})
}

// schemas knows the types whose JSON does not follow from their Go type.
func schemas() huma.Registry {
	r := huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer)
	r.RegisterTypeAlias(reflect.TypeFor[terms.Felt](), reflect.TypeFor[feltSchema]())
	r.RegisterTypeAlias(reflect.TypeFor[terms.PublicKey](), reflect.TypeFor[feltSchema]())
	r.RegisterTypeAlias(reflect.TypeFor[world.Winner](), reflect.TypeFor[winnerSchema]())
	r.RegisterTypeAlias(reflect.TypeFor[json.RawMessage](), reflect.TypeFor[map[string]any]())
	return r
}

type (
	feltSchema   struct{}
	winnerSchema struct{}
)

func (feltSchema) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Pattern: "^0[xX][0-9a-fA-F]{1,64}$", PatternDescription: "0x and up to 64 hex digits"}
}

func (winnerSchema) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeInteger, Nullable: true, Minimum: new(0.0), Description: "A seat, or null for nobody."}
}
