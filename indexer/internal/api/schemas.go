package api

import (
	"path"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// newRegistry knows the types whose JSON does not follow from their Go type.
func newRegistry() huma.Registry {
	r := huma.NewMapRegistry("#/components/schemas/", schemaName)
	alias[terms.Felt, feltSchema](r)
	alias[terms.PublicKey, feltSchema](r)
	alias[filter, feltSchema](r)
	alias[terms.Hash, hashSchema](r)
	alias[world.Winner, winnerSchema](r)
	alias[deploy.Status, statusSchema](r)
	alias[uint32, uint64](r) // a seed overflows OpenAPI's int32
	return r
}

func alias[T, As any](r huma.Registry) {
	r.RegisterTypeAlias(reflect.TypeFor[T](), reflect.TypeFor[As]())
}

// schemaName tells a world.Field from a model.Field.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	name, home := huma.DefaultSchemaNamer(t, hint), path.Base(t.PkgPath())
	if t.Name() == "" || home == "model" || t == reflect.TypeFor[huma.ErrorModel]() || t == reflect.TypeFor[huma.ErrorDetail]() {
		return name
	}
	home = strings.ToUpper(home[:1]) + home[1:]
	return home + strings.TrimPrefix(name, home)
}

type (
	feltSchema   struct{}
	hashSchema   struct{}
	winnerSchema struct{}
	statusSchema struct{}
)

func (feltSchema) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{
		Type: huma.TypeString, Pattern: "^0[xX][0-9a-fA-F]{1,64}$",
		Description: "A felt. A response has 0x and 64 digits in lower case.",
	}
}

func (hashSchema) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Pattern: "^0x[0-9a-f]{64}$", Description: "A 256-bit hash."}
}

func (winnerSchema) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeInteger, Nullable: true, Minimum: new(0.0), Description: "A seat, or null for nobody."}
}

func (statusSchema) Schema(huma.Registry) *huma.Schema {
	s := &huma.Schema{Type: huma.TypeString}
	for _, status := range []deploy.Status{deploy.Joining, deploy.Playing, deploy.Decided, deploy.Forfeited, deploy.Abandoned} {
		s.Enum = append(s.Enum, string(status))
	}
	return s
}

// tighten corrects huma's guess that any list may be null: a page's never is.
func tighten(r huma.Registry) {
	for name, schema := range r.Map() {
		if strings.HasPrefix(name, "Page") {
			schema.Properties["items"].Nullable = false
		}
	}
}

func schemaOf[T any](api huma.API) *huma.Schema {
	return api.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[T](), true, "")
}

func content(mediaType string, schema *huma.Schema) map[string]*huma.MediaType {
	return map[string]*huma.MediaType{mediaType: {Schema: schema}}
}
