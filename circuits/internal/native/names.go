package native

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"net/url"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tickproof/tickproof/internal/plan"
)

const toolkit = "github.com/tickproof/tickproof/"

// names spells types and functions as the generated file must, and keeps its identifiers apart.
type names struct {
	pkgPath, pkgName string

	own     map[string]bool   // the package's own types and functions that the file names
	taken   map[string]bool   // identifiers that mean something already
	imports map[string]string // the name of each imported path
	err     error             // the first thing that cannot be named
}

func newNames(pkgPath, pkgName string, reserved map[string]bool) *names {
	n := &names{pkgPath: pkgPath, pkgName: pkgName, own: map[string]bool{}, taken: map[string]bool{}, imports: map[string]string{}}
	maps.Copy(n.taken, reserved)
	return n
}

// claim returns an identifier that is like the wanted one and means nothing else in the file.
func (n *names) claim(want string) string {
	name := want
	for i := 2; n.taken[name] || token.IsKeyword(name) || types.Universe.Lookup(name) != nil; i++ {
		name = fmt.Sprint(want, i)
	}
	n.taken[name] = true
	return name
}

// isOwn reports whether a path is that of the file's package. A running program calls its own "main".
func (n *names) isOwn(pkgPath string) bool {
	return pkgPath == n.pkgPath || pkgPath == "main" && n.pkgName == "main"
}

// qualify returns a package's type or function as the file writes it.
func (n *names) qualify(pkgPath, name string) string {
	if n.isOwn(pkgPath) {
		n.own[name] = true
		return name
	}
	if !token.IsExported(name) {
		n.refuse(fmt.Errorf("%s.%s is not exported, so the generated tick in package %s cannot name it; export it", path.Base(pkgPath), name, n.pkgName))
	}
	if n.imports[pkgPath] == "" {
		letters := strings.FieldsFunc(path.Base(pkgPath), func(r rune) bool { return !unicode.IsLetter(r) })
		n.imports[pkgPath] = n.claim(cmp.Or(strings.Join(letters, ""), "pkg"))
	}
	return n.imports[pkgPath] + "." + name
}

func (n *names) refuse(err error) { n.err = cmp.Or(n.err, err) }

func (n *names) world(name string) string { return n.qualify(toolkit+"world", name) }

func (n *names) funcName(f plan.Func) string {
	if !n.isOwn(f.Package) && !token.IsExported(f.Name) {
		n.refuse(fmt.Errorf("%s:%d: %v is not exported, so the generated tick in package %s cannot call it; export it", f.File, f.Line, f, n.pkgName))
	}
	return n.qualify(f.Package, f.Name)
}

func (n *names) fieldName(owner reflect.Type, i int) string {
	f := owner.Field(i)
	if !f.IsExported() && !n.isOwn(f.PkgPath) {
		n.refuse(fmt.Errorf("%v.%s is not exported, so the generated tick in package %s cannot reach it; export it", owner, f.Name, n.pkgName))
	}
	return f.Name
}

// memberName spells out the bundles on the way to a member, since its bare name might select another field.
func (n *names) memberName(owner reflect.Type, m plan.Member) string {
	var names []string
	for _, i := range m.Index {
		names, owner = append(names, n.fieldName(owner, i)), owner.Field(i).Type
	}
	return strings.Join(names, ".")
}

// typeArgument matches a named type in the brackets of a generic type's name, where it has its full path.
var typeArgument = regexp.MustCompile(`([\pL\pN_./~%-]+)\.([\pL\pN_]+)`)

func (n *names) typeName(t reflect.Type) string {
	switch {
	case t.PkgPath() != "":
		base, _, _ := strings.Cut(t.Name(), "[")
		return n.qualify(t.PkgPath(), base) + typeArgument.ReplaceAllStringFunc(t.Name()[len(base):], func(named string) string {
			parts := typeArgument.FindStringSubmatch(named)
			pkgPath, _ := url.PathUnescape(parts[1]) // the compiler did the escaping
			return n.qualify(pkgPath, parts[2])
		})
	case t.Kind() == reflect.Pointer:
		return "*" + n.typeName(t.Elem())
	case t.Kind() == reflect.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), n.typeName(t.Elem()))
	case t.Kind() == reflect.Struct:
		return n.structName(t)
	}
	return t.Name()
}

// structName spells an anonymous struct, whose tags are part of its identity.
func (n *names) structName(t reflect.Type) string {
	var fields []string
	for f := range t.Fields() {
		name, field := n.fieldName(t, f.Index[0]), n.typeName(f.Type)
		if !f.Anonymous {
			field = name + " " + field
		}
		if f.Tag != "" {
			field += fmt.Sprintf(" %#q", f.Tag)
		}
		fields = append(fields, field)
	}
	return "struct{" + strings.Join(fields, "; ") + "}"
}

func (n *names) zero(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Struct, reflect.Array:
		return n.typeName(t) + "{}"
	case reflect.Bool:
		return "false"
	}
	return "0"
}

// nonZero returns the test that a value is not zero. It goes field by field where it
// can, since Go compares all but the smallest structs by a slow call.
func (n *names) nonZero(value string, t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		if t.PkgPath() != "" {
			return "bool(" + value + ")"
		}
		return value
	case reflect.Struct, reflect.Array:
	default:
		return value + " != 0"
	}
	if t.Kind() == reflect.Array || t.NumField() == 0 || !n.reachesAll(t) {
		return fmt.Sprintf("%s != (%s)", value, n.zero(t))
	}
	var tests []string
	for f := range t.Fields() {
		tests = append(tests, n.nonZero(value+"."+f.Name, f.Type))
	}
	return strings.Join(tests, " || ")
}

// reachesAll reports whether the file can name every field of a struct, and their types.
func (n *names) reachesAll(t reflect.Type) bool {
	for f := range t.Fields() {
		hiddenType := f.Type.PkgPath() != "" && !token.IsExported(f.Type.Name()) && !n.isOwn(f.Type.PkgPath())
		if hiddenType || !f.IsExported() && !n.isOwn(f.PkgPath) {
			return false
		}
	}
	return true
}

// importDecl names every import but the toolkit's, since a package's name need not be its folder's.
func (n *names) importDecl() string {
	if len(n.imports) == 0 {
		return ""
	}
	var b block
	b.line("\nimport (")
	for _, pkgPath := range slices.Sorted(maps.Keys(n.imports)) {
		name := n.imports[pkgPath]
		if toolkit+name == pkgPath {
			name = ""
		}
		b.line("%s %q", name, pkgPath)
	}
	b.line(")")
	return b.String()
}

func title(name string) string {
	letters := []rune(name)
	if len(letters) > 0 {
		letters[0] = unicode.ToUpper(letters[0])
	}
	return string(letters)
}
