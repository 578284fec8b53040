package reference

import (
	"go/ast"
	"slices"
	"strings"
)

// large are the resources that systems take by pointer to save a copy.
var large = []string{"*Terrain", "*Depots", "*Arsenal"}

type systemTables struct {
	Steps          []section
	Helpers, Views []entry
}

func (s source) systems() (tables systemTables) {
	for _, f := range s.functions {
		if f.isStep() {
			tables.Steps = add(tables.Steps, f.file, s.step(f))
		} else {
			tables.Helpers = append(tables.Helpers, entry{Name: f.signature(), Doc: f.doc()})
		}
	}
	for _, t := range s.types {
		var parts []string
		for _, field := range s.fieldsOf(t.Name.Name) {
			parts = append(parts, typeName(field.Type))
		}
		tables.Views = append(tables.Views, entry{Name: t.Name.Name, Doc: t.doc, Fields: code(parts...)})
	}
	return tables
}

func (f function) isStep() bool {
	if f.Recv != nil || strings.Contains(f.doc(), "not a step") {
		return false
	}
	return f.Type.Results == nil || slices.Contains([]string{"bool", "world.Fate"}, typeName(f.Type.Results.List[0].Type))
}

func (s source) step(f function) entry {
	var reads, writes []string
	note := func(prefix, name string, written bool) {
		if name = prefix + code(strings.TrimPrefix(name, "*")); written {
			writes = append(writes, name)
		} else {
			reads = append(reads, name)
		}
	}
	for _, param := range f.Type.Params.List {
		name := typeName(param.Type)
		switch view := s.fieldsOf(name); {
		case view != nil:
			for _, field := range view[1:] {
				part := typeName(field.Type)
				note("other's ", part, strings.HasPrefix(part, "*"))
			}
		case strings.HasPrefix(name, "[]"):
			note("every player's ", name[2:], false)
		case slices.Contains(large, name):
			note("", name, f.assignsTo(param.Names[0].Name))
		default:
			note("", name, strings.HasPrefix(name, "*"))
		}
	}
	return entry{Name: f.Name.Name, Doc: f.doc(), Reads: strings.Join(reads, ", "), Writes: strings.Join(writes, ", ")}
}

// assignsTo reports whether the function changes a field of a parameter.
func (f function) assignsTo(param string) bool {
	var targets []ast.Expr
	for node := range ast.Preorder(f.Body) {
		switch node := node.(type) {
		case *ast.AssignStmt:
			targets = append(targets, node.Lhs...)
		case *ast.IncDecStmt:
			targets = append(targets, node.X)
		}
	}
	return slices.ContainsFunc(targets, func(e ast.Expr) bool { return strings.HasPrefix(typeName(e), param+".") })
}
