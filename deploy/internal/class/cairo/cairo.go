// Package cairo writes the contract of a component or a resource, as cairo-format would lay it out.
//
// A contract's source follows from its type alone, so that games share classes. Any change to this
// package's output changes every class, and the addresses of all that is deployed afterwards.
package cairo

import (
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/tickproof/tickproof/internal/cairosrc"
	"github.com/tickproof/tickproof/world"
)

// Crate is the same in every project, as the names of types are part of a class.
const Crate = "tickproof_components"

var (
	//go:embed storage.cairo
	storage string
	//go:embed component.cairo.tmpl
	componentText string

	component = template.Must(template.New("").Parse(componentText))
)

// Manifest is a project's Scarb.toml.
var Manifest = cairosrc.Manifest(Crate)

// Project returns the files that the compiler reads, by their paths, given each module's source.
func Project(modules map[string][]byte) map[string][]byte {
	return cairosrc.Project(Crate, modules, map[string]string{"storage": storage})
}

// Contract returns the source of a type's module.
func Contract(t world.Type) ([]byte, error) {
	m := module{names: slices.Clone(taken), declared: map[string]string{}, long: weight(t) > maxWeight}
	value, err := m.declare(t)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.Name, err)
	}
	slices.Reverse(m.structs) // the whole before its parts
	slices.Reverse(m.impls)
	var source strings.Builder
	err = component.Execute(&source, map[string]any{
		"Header": cairosrc.Header, "Title": title(t.Name), "Value": value, "Contract": m.names.Claim(value+"Contract", ""),
		"Structs": m.structs, "Impls": m.impls,
	})
	return []byte(cairosrc.Unix(source.String())), err
}

// title fits a type's name into a comment's line.
func title(name string) string {
	const room = 50
	name = strings.Trim(strconv.QuoteToASCII(name), `"`)
	if len(name) > room {
		return name[:room-3] + "..."
	}
	return name
}
