package translate

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/cairosrc"
	"github.com/tickproof/tickproof/internal/subset"
)

// A function is a Go function, one instance of a generic one, or the initialiser of a package's variable.
type function struct {
	object     types.Object
	typeArgs   subset.TypeArgs
	name       string
	parameters []parameter // with the receiver first
	lines      []string
}

type parameter struct {
	name  string
	kind  types.Type
	byRef bool // the function may write what it points to
}

// A fact is something about a variable or a node that code before it depends on.
type fact struct {
	about any
	is    property
}

type property int

const (
	used property = iota
	written
	effectful // of a call: it writes to its arguments
	called    // of a function's name
	broken    // of a switch: a break leaves it early
)

// A pass translates a function once, with the facts that the last pass found.
type pass struct {
	*module
	*function
	info         *types.Info
	comments     ast.CommentMap
	known, found map[fact]bool

	variables  map[*types.Var]place
	live, ever cairosrc.Scope
	flags      cairosrc.Scope
	frames     []*frame
	labels     map[string]ast.Stmt
	horizon    token.Pos // where the current statement's operands end
	reads      []place
	out        block
}

// function translates a function when it is first called.
func (m *module) function(at ast.Node, f *subset.Function, typeArgs subset.TypeArgs) *function {
	if slices.ContainsFunc(m.calling, func(outer *function) bool { return outer.object == f.Object }) {
		m.exclude(at, subset.Recursion(f))
	}
	_, name, _ := strings.Cut(subset.Name(f.Object), ".")
	signature := f.Object.Signature()
	for _, list := range []*types.TypeParamList{signature.RecvTypeParams(), signature.TypeParams()} {
		for p := range list.TypeParams() {
			name += " " + bareName(typeArgs[p])
		}
	}
	comments := ast.NewCommentMap(m.source.Files, f.Decl.Body, slices.DeleteFunc(slices.Clone(f.File.Comments), func(c *ast.CommentGroup) bool {
		return c.Pos() < f.Decl.Body.Pos() || c.Pos() > f.Decl.Body.End()
	}))
	return m.instance(f.Object, typeArgs, name, f.Decl.Doc.Text(), func(p *pass) code {
		p.info, p.comments = f.Info, comments
		return p.declaration(f.Decl, signature)
	})
}

// table translates a package's variable, which never changes, as a function that makes its value.
func (m *module) table(at ast.Node, v *types.Var) *function {
	table, why := m.source.Table(v, m.position)
	m.exclude(at, why)
	kind := m.typeName(at, v.Type())
	return m.instance(v, nil, v.Name(), m.source.Doc(v), func(p *pass) code {
		if p.info = table.Info; table.Value == nil {
			p.emit(p.zero(at, v.Type()))
		} else {
			p.horizon = table.Value.End()
			p.emit(p.value(table.Value, v.Type()))
		}
		return cairosrc.Signature(p.name, nil, []code{text(kind)})
	})
}

// instance repeats a translation until it has found all that it depends on. That ends, since only a
// break changes what is reached, and only in the code after it. write returns the signature.
func (m *module) instance(object types.Object, typeArgs subset.TypeArgs, name, doc string, write func(*pass) code) *function {
	for _, f := range m.functions {
		if f.object == object && maps.EqualFunc(f.typeArgs, typeArgs, types.Identical) {
			return f
		}
	}
	f := &function{object: object, typeArgs: typeArgs, name: m.names.Claim(cairosrc.ShortName(name), "_")}
	m.functions, m.calling = append(m.functions, f), append(m.calling, f)
	for known := map[fact]bool{}; f.lines == nil; {
		p := &pass{
			module: m, function: f, known: known, found: map[fact]bool{},
			variables: map[*types.Var]place{}, labels: map[string]ast.Stmt{},
		}
		f.parameters = nil
		if signature := write(p); maps.Equal(known, p.found) {
			f.lines = append(cairosrc.Comment("///", doc), block{{arms: []arm{{signature, p.out}}}}.lines("")...)
		}
		known = p.found
	}
	m.calling = m.calling[:len(m.calling)-1]
	return f
}

func (f *pass) declaration(decl *ast.FuncDecl, signature *types.Signature) code {
	var parameters, results []code
	if signature.Recv() != nil {
		parameters = append(parameters, f.parameter(decl.Name, signature.Recv()))
	}
	for v := range signature.Params().Variables() {
		parameters = append(parameters, f.parameter(decl.Name, v))
	}
	for v := range signature.Results().Variables() {
		kind := f.typeArgs.Concrete(v.Type())
		if f.exclude(decl.Name, subset.ExcludedType(kind)); subset.HasRefs(kind) {
			f.refuse(decl.Name, "a function that returns a pointer or a slice; return an index or a copy")
		}
		if results = append(results, text(f.typeName(decl.Name, kind))); f.known[fact{v, used}] {
			f.declareVariable(decl.Name, v, f.zero(decl.Name, kind))
		}
	}
	f.statements(decl.Body.List)
	f.endWithValue()
	return cairosrc.Signature(f.name, parameters, results)
}

// endWithValue drops the word from a last return, unless the value could read on from a block before it.
func (f *pass) endWithValue() {
	last := len(f.out) - 1
	if last < 0 || f.out[last].returns == nil {
		return
	}
	if value := f.out[last].returns; !strings.ContainsAny(value.String()[:1], "([-") || !slices.ContainsFunc(f.out, func(s statement) bool { return s.arms != nil }) {
		f.out[last].code = value
	}
}

func (f *pass) parameter(at ast.Node, v *types.Var) code {
	kind := f.typeArgs.Concrete(v.Type())
	root := &variable{name: f.claim(variableName(v)), key: v, origin: v, isView: isView(kind)}
	f.variables[v] = place{root: root, kind: subset.Pointee(kind)}
	mode, changes := "", f.known[fact{v, written}]
	if changes && subset.HasRefs(kind) {
		mode = "ref "
	} else if changes {
		mode = "mut "
	}
	f.parameters = append(f.parameters, parameter{root.name, kind, mode == "ref "})
	return text(mode + root.name + ": " + f.typeName(at, subset.Pointee(kind)))
}

// claim returns a name that hides no variable, and no function that is called here.
func (f *pass) claim(name string) string {
	taken := slices.Concat(reserved, f.live, f.flags)
	for _, callee := range f.functions {
		if f.known[fact{callee, called}] {
			taken = append(taken, callee.name)
		}
	}
	name = taken.Claim(name, "_")
	f.live, f.ever = append(f.live, name), append(f.ever, name)
	return name
}

// typeOf returns an expression's type in this instance of its function.
func (f *pass) typeOf(e ast.Expr) types.Type {
	return types.Default(f.typeArgs.Concrete(f.info.TypeOf(e)))
}
