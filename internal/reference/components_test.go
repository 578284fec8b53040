package reference

import (
	"go/ast"
	"go/types"
	"reflect"
	"strings"

	"github.com/tickproof/tickproof/world"
)

func (s source) components(games []*game) (sections []section) {
	for _, t := range s.types {
		var lines []string
		for _, field := range s.fieldsOf(t.Name.Name) {
			lines = append(lines, describeField(field, roleOf(t, games)))
		}
		if lines == nil {
			lines = []string{"as " + code(typeName(t.Type))}
		}
		sections = add(sections, t.file, entry{Name: t.Name.Name, Doc: t.doc, Fields: strings.Join(lines, "<br>")})
		for _, f := range s.functions {
			if strings.HasPrefix(f.signature(), t.Name.Name+".") {
				sections = add(sections, t.file, entry{Name: f.signature(), Doc: f.doc()})
			}
		}
	}
	for _, f := range s.functions {
		if f.Recv == nil {
			sections = add(sections, f.file, entry{Name: f.signature(), Doc: f.doc()})
		}
	}
	return sections
}

// roleOf returns the role of a component's integers that have no range.
func roleOf(t declaredType, games []*game) world.Role {
	for _, g := range games {
		for _, field := range g.Fields {
			if field.Component == "components."+t.Name.Name && (field.Role == world.RoleEvent || field.Role == world.RoleInput) {
				return field.Role
			}
		}
	}
	if strings.Contains(t.doc, "input") { // though no built-in game takes it
		return world.RoleInput
	}
	return world.RoleConstant
}

func describeField(field *ast.Field, unranged world.Role) string {
	var names []string
	for _, name := range field.Names {
		names = append(names, name.Name)
	}
	line := strings.TrimSpace(code(names...) + " " + typeName(field.Type))
	if span := rangeOf(field); span != "" {
		line += " " + span
	} else if isInteger(field.Type) {
		line += ", " + string(unranged)
	}
	if field.Comment != nil {
		line += ": " + prose("", field.Comment)
	}
	return line
}

func rangeOf(field *ast.Field) string {
	if field.Tag == nil {
		return ""
	}
	return reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("range")
}

func isInteger(e ast.Expr) bool {
	if object := types.Universe.Lookup(typeName(e)); object != nil {
		basic, ok := object.Type().(*types.Basic)
		return ok && basic.Info()&types.IsInteger != 0
	}
	return false
}
