package promise

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	broken = "a break of the release's promise"
	grown  = "the record needs updating"
)

// An edit replaces text in a source, and has a verdict: broken, grown or none.
type edit struct{ old, new, verdict string }

func judge(t *testing.T, source string, list func(source string) []string, edits []edit) {
	for _, e := range edits {
		require.Contains(t, source, e.old)
		err := compare("record", list(source), list(strings.Replace(source, e.old, e.new, 1)))
		if e.verdict == "" {
			assert.NoError(t, err, e)
		} else if assert.ErrorContains(t, err, e.verdict, e) && e.verdict == grown {
			assert.NotContains(t, err.Error(), broken, e)
		}
	}
}

type importer struct{ only *types.Package }

func (i importer) Import(string) (*types.Package, error) { return i.only, nil }

func TestGo(t *testing.T) {
	const source = `package hidden
type Leaked struct{ Depth int8 }
type Aliased struct{ Width int16 }
type Unused struct{ Height int32 }
type Base struct{ Deep uint8 }
func (Base) Promoted(uint16) {}
---
package public
import "m/internal/hidden"
const Limit = 7
var Default map[string]*hidden.Leaked
type Alias = hidden.Aliased
type inner struct{ hidden.Base }
type Thing struct { inner; Name string "json:\"name\""; secret bool }
func (Thing) Do(count int, rest ...string) (err error) { return }
type Open interface{ Read() int }
type Sealed interface{ seal() }
type Number interface{ ~int | ~uint }
type Box[T Number] struct{ Item T }
func Pick[K comparable](Box[int], func(key K), <-chan bool) {}
`
	list := func(source string) []string {
		var last *types.Package
		for i, text := range strings.Split(source, "---") {
			files := token.NewFileSet()
			file, err := parser.ParseFile(files, "", text, 0)
			require.NoError(t, err)
			last, err = (&types.Config{Importer: importer{last}}).Check([]string{"m/internal/hidden", "m/public"}[i], files, []*ast.File{file}, nil)
			require.NoError(t, err)
		}
		return Go("m", []*types.Package{last})
	}
	assert.Subset(t, list(source), []string{
		"public.Limit const untyped int = 7", "public.Thing.Name field string `json:\"name\"`", "public.Thing.Do method(int, ...string) error",
		"public.Pick func[K comparable](Box[int], func(K), <-chan bool)", "public.Alias type = internal/hidden.Aliased",
	})
	judge(t, source, list, []edit{
		{"count int", "n int", ""}, {"key K", "K", ""}, {"secret bool", "other int", ""}, {"Height int32", "Height int", ""},
		{"secret bool", "Extra bool", grown}, {"seal()", "seal(); More()", grown}, {"const Limit", "const Other, _ = 1, 2\nconst Limit", grown},
		{"= 7", "= 8", broken}, {`\"name\"`, `\"title\"`, broken}, {"(Thing) Do", "(*Thing) Do", broken}, {"...string", "[]string", broken},
		{"secret bool", "secret []bool", broken}, {"Read() int", "Read() int; Close()", broken}, {"Read() int", "Read() uint", broken},
		{"Depth int8", "Depth int", broken}, {"Width int16", "Width int", broken}, {"Deep uint8", "Deep uint", broken},
		{"Promoted(uint16)", "Promoted()", broken}, {"~int | ~uint", "~int", broken}, {"K comparable", "K Number", broken},
		{"Box[int]", "Box[uint]", broken}, {"<-chan", "chan", broken},
	})
}

func TestOpenAPI(t *testing.T) {
	const source = `{"paths": {"/rooms": {"post": {
		"summary": "Make one",
		"parameters": [{"in": "query", "name": "limit", "schema": {"type": "integer", "default": 50}}],
		"requestBody": {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Spec"}}}},
		"responses": {"204": {"description": "Done"}}}}},
	"components": {"schemas": {
		"Spec": {"type": "object", "properties": {"game": {"type": "string"}}},
		"Room": {"type": "object", "required": ["id"], "properties": {"id": {"enum": ["a"]}, "description": {"type": "boolean"}}}}}}`
	judge(t, source, func(source string) []string {
		lines, err := OpenAPI([]byte(source))
		require.NoError(t, err)
		return lines
	}, []edit{
		{"Make one", "Make a room", ""}, {"Done", "Made", ""},
		{`["a"]`, `["b", "a"]`, grown}, {`["id"]`, `["description", "id"]`, grown}, {`{"game"`, `{"rate": {}, "game"`, grown},
		{`[{"in"`, `[{"in": "query", "name": "after"}, {"in"`, grown},
		{`[{"in"`, `[{"in": "query", "name": "after", "required": true}, {"in"`, broken},
		{`"properties": {"game"`, `"required": ["game"], "properties": {"game"`, broken},
		{"/rooms", "/halls", broken}, {"post", "put", broken}, {"50", "20", broken}, {"50", `50, "maximum": 99`, broken},
		{"204", "200", broken}, {`["id"]`, `[]`, broken},
		{`"boolean"`, `["boolean", "null"]`, broken},
	})
}

func TestCommands(t *testing.T) {
	root, sub := &cobra.Command{Use: "tool"}, &cobra.Command{Use: "prove FILE [-j N]", Aliases: []string{"p"}}
	root.AddCommand(sub)
	root.PersistentFlags().Bool("json", false, "")
	sub.Flags().IntP("jobs", "j", 2, "")
	require.NoError(t, sub.MarkFlagRequired("jobs"))
	assert.ElementsMatch(t, []string{
		"tool", `tool --json bool = "false", inherited`,
		"tool prove FILE", "tool prove is also p", `tool prove --jobs int = "2", required`, "tool prove --jobs is also -j",
	}, Commands(root))
}
