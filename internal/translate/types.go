package translate

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/tickproof/tickproof/internal/cairosrc"
	"github.com/tickproof/tickproof/internal/subset"
)

const (
	maxLeaves = 512 // of a type. Cairo spends an instruction on each whenever it moves a value, and a class is limited.
	maxTuple  = 16  // the longest array or tuple that Cairo can compare or serialize by itself
)

// A declared type is a struct, or a name for another type.
type declared struct {
	name, doc string
	alias     string
	members   []member // in Go's order
	derives   []string
}

type member struct {
	name, typeName string
	kind           types.Type
}

// A typed is a value with its Go type.
type typed struct {
	value code
	kind  types.Type
}

func isBool(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsBoolean != 0
}

func isStruct(t types.Type) bool {
	_, ok := t.Underlying().(*types.Struct)
	return ok
}

// isView reports whether t is a second entity. Its pointers are members like any other in Cairo.
func isView(t types.Type) bool {
	s, ok := t.Underlying().(*types.Struct)
	return ok && slices.ContainsFunc(slices.Collect(s.Fields()), func(v *types.Var) bool { return isWorld(v.Type(), "Other") })
}

// elementOf returns the type of an array's or a slice's elements.
func elementOf(t types.Type) types.Type {
	return t.Underlying().(interface{ Elem() types.Type }).Elem()
}

func bareName(t types.Type) string {
	return types.TypeString(types.Unalias(t), func(*types.Package) string { return "" })
}

// primitive returns i32, u8 and so on, or nothing for what is no integer.
func primitive(t types.Type) string {
	switch integer, ok := subset.IntegerOf(t); {
	case !ok:
		return ""
	case integer.Signed:
		return fmt.Sprint("i", integer.Bits)
	default:
		return fmt.Sprint("u", integer.Bits)
	}
}

func leaves(t types.Type) (n int64) {
	switch t := subset.Pointee(t).Underlying().(type) {
	case *types.Array:
		return min(t.Len(), maxLeaves+1) * leaves(t.Elem())
	case *types.Struct:
		for v := range t.Fields() {
			n += leaves(v.Type())
		}
		return n
	}
	return 1
}

// typeName returns a type as Cairo writes it, and declares what that needs.
func (m *module) typeName(at ast.Node, t types.Type) string {
	m.exclude(at, subset.ExcludedType(t))
	if _, named := types.Unalias(t).(*types.Named); named || isStruct(t) {
		return m.declare(at, t).name
	}
	switch t := t.Underlying().(type) {
	case *types.Array:
		name := fmt.Sprintf("[%s; %d]", m.partName(at, t.Elem()), t.Len())
		m.requireSize(at, t)
		return name
	case *types.Slice:
		return "Span<" + m.partName(at, t.Elem()) + ">"
	case *types.Pointer:
		m.refuse(at, "a pointer that is kept as a value; keep an index")
	}
	if isBool(t) {
		return "bool"
	}
	if primitive(t) == "" {
		m.refuse(at, "a string; use integer constants")
	}
	return primitive(t)
}

func (m *module) partName(at ast.Node, t types.Type) string {
	if m.exclude(at, subset.ExcludedType(t)); subset.HasRefs(t) {
		m.refuse(at, "a pointer or a slice inside an array or a struct; keep an index")
	}
	return m.typeName(at, t)
}

func (m *module) requireSize(at ast.Node, t types.Type) {
	if _, isArray := t.Underlying().(*types.Array); isArray && leaves(t) == 0 {
		m.refuse(at, "an array that holds no value; remove it")
	}
	if leaves(t) > maxLeaves {
		m.refuse(at, "%s, which has more than %d integers and booleans; split it, or pack several into one", bareName(t), maxLeaves)
	}
}

func (m *module) declare(at ast.Node, t types.Type) *declared {
	if d, ok := m.types.At(t).(*declared); ok {
		return d
	}
	d := &declared{name: "Unnamed", derives: []string{"Copy", "Drop"}}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		d.name, d.doc = cairosrc.TypeName(bareName(t)), m.source.Doc(named.Obj())
	}
	d.name = m.names.ClaimType(d.name)
	m.declared = append(m.declared, d)
	m.types.Set(t, d)
	s, ok := t.Underlying().(*types.Struct)
	if !ok {
		d.alias = m.typeName(at, t.Underlying())
		return d
	}
	names := cairosrc.Scope{"serialized"} // a derived Serde makes a variable of each member, beside this one
	for v := range s.Fields() {
		held := v.Type()
		if isView(t) {
			held = subset.Pointee(held)
		}
		d.members = append(d.members, member{names.Claim(cairosrc.ShortName(v.Name()), "_"), m.partName(at, held), v.Type()})
	}
	m.requireSize(at, t)
	return d
}

// derive gives a type, and its parts, Serde or PartialEq.
func (m *module) derive(at ast.Node, t types.Type, trait string) {
	m.typeName(at, t)
	switch under := t.Underlying().(type) {
	case *types.Struct:
		d := m.declare(at, t)
		if slices.Contains(d.derives, trait) {
			return
		}
		d.derives = append(d.derives, trait)
		for v := range under.Fields() {
			if trait == "PartialEq" && v.Name() == "_" {
				m.refuse(at, "a comparison of structs that have a blank field; name it")
			}
			m.derive(at, subset.Pointee(v.Type()), trait)
		}
	case *types.Slice:
		m.derive(at, under.Elem(), trait)
	case *types.Array:
		if m.derive(at, under.Elem(), trait); under.Len() > maxTuple {
			m.deriveLong(under.Len())
		}
	}
}

func (m *module) deriveLong(length int64) {
	target := fmt.Sprintf(" of go::long::Length<%d> {}", length)
	if !slices.ContainsFunc(m.impls, func(line string) bool { return strings.HasSuffix(line, target) }) {
		m.impls, m.usesGo = append(m.impls, "impl "+m.names.Claim(fmt.Sprint("Length", length), "_")+target), true
	}
}

// resolvedName is the same for two types if Cairo takes them for one.
func (m *module) resolvedName(at ast.Node, t types.Type) string {
	switch under := t.Underlying().(type) {
	case *types.Array:
		return fmt.Sprintf("[%s; %d]", m.resolvedName(at, under.Elem()), under.Len())
	case *types.Struct:
		return m.typeName(at, t)
	}
	return m.typeName(at, t.Underlying())
}

func (d *declared) lines() []string {
	lines := cairosrc.Comment("///", d.doc)
	if d.alias != "" {
		return append(lines, fmt.Sprintf("pub type %s = %s;", d.name, d.alias))
	}
	lines = append(lines, "#[derive("+strings.Join(d.derives, ", ")+")]")
	if len(d.members) == 0 {
		return append(lines, "pub struct "+d.name+" {}")
	}
	lines = append(lines, "pub struct "+d.name+" {")
	first := len(lines)
	for _, member := range d.members {
		at := len(lines)
		if isWorld(member.kind, "Other") { // a second entity's ID leads its calldata
			at = first
		}
		lines = slices.Insert(lines, at, fmt.Sprintf("%spub %s: %s,", cairosrc.Indent, member.name, member.typeName))
	}
	return append(lines, "}")
}

// zero returns a type's zero value, which shows its type.
func (m *module) zero(at ast.Node, t types.Type) code {
	m.partName(at, t)
	switch under := t.Underlying().(type) {
	case *types.Struct:
		return m.construct(at, t, func(int) code { return nil })
	case *types.Array:
		return cairosrc.Repeat(m.zero(at, under.Elem()), strconv.FormatInt(under.Len(), 10))
	}
	if isBool(t) {
		return text("false")
	}
	return text("0_" + primitive(t))
}

// construct returns a struct of the given members. One that is nil is zero.
func (m *module) construct(at ast.Node, t types.Type, given func(field int) code) code {
	d := m.declare(at, t)
	var members []code
	for i, member := range d.members {
		value := given(i)
		if value == nil && primitive(member.kind) != "" {
			value = text("0")
		} else if value == nil {
			value = m.zero(at, member.kind)
		}
		if value.String() != member.name {
			value = join(text(member.name+": "), value)
		}
		members = append(members, value)
	}
	return cairosrc.Struct(d.name, members)
}
