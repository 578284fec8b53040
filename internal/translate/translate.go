// Package translate writes a system or a condition as a Cairo contract, statement by statement.
//
//   - One function: [System]. Those of a game that the library lacks: [Game]. The library's: [Library].
//
// A pointer or a slice never exists in the Cairo. Each stands for one place in one variable, which is
// known where it is declared, and code in which that would not hold is refused.
//
// Where Go leaves an order open, as in x + f(&x), the call comes first. The circuit compiler refuses code in which that matters.
//
// Any change to this package's output may change every system's class, and the addresses of all that is deployed afterwards.
package translate

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/tickproof/tickproof/internal/cairosrc"
	"github.com/tickproof/tickproof/internal/plan"
	"github.com/tickproof/tickproof/internal/subset"
)

// LibraryPath is the package whose systems' classes the toolkit holds.
const LibraryPath = subset.Toolkit + "systems"

// Library translates each exported function of [LibraryPath] that could be a step.
func Library(source *subset.Source) (systems []cairosrc.System) {
	for _, f := range source.Exported(LibraryPath) {
		if results := f.Object.Signature().Results(); results.Len() == 0 || results.Len() == 1 && isBool(results.At(0).Type()) {
			systems = append(systems, System(source, f))
		}
	}
	return systems
}

// Game translates the systems and conditions of some steps. It leaves out those whose classes the library has.
func Game(source *subset.Source, steps []plan.Step) (systems []cairosrc.System, err error) {
	called := subset.Called(steps)
	for _, step := range called {
		f, err := source.Function(step.Package, step.Name)
		if err != nil {
			return nil, err
		}
		system := System(source, f)
		if slices.ContainsFunc(called, func(g plan.Func) bool { return g.String() == step.String() && g.Package != step.Package }) {
			system.Refused = fmt.Sprintf("two packages have a system called %v, and a ledger could not tell them apart; rename one", step)
		}
		if system.Refused != "" || step.Package != LibraryPath {
			systems = append(systems, system)
		}
	}
	return systems, nil
}

// A module is the Cairo of one system, with all that it uses.
type module struct {
	source *subset.Source
	system *subset.Function

	names     cairosrc.Scope
	types     typeutil.Map // to *declared
	declared  []*declared
	impls     []string
	constants []namedConstant
	functions []*function // in the order of their first calls
	calling   []*function // those that are being translated, the innermost last
	usesGo    bool
	reached   ast.Node
}

// A refusal unwinds the translator from code that has no exact counterpart.
type refusal string

// System translates a function. A refusal starts with file:line and says what to write instead.
func System(source *subset.Source, f *subset.Function) (system cairosrc.System) {
	system.Name = path.Base(f.Object.Pkg().Path()) + "." + f.Object.Name()
	m := &module{source: source, system: f, names: slices.Clone(reserved), reached: f.Decl.Name}
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case refusal:
			system.Refused = string(stop)
		default: // a game that is only proved must still generate
			system.Refused = m.reason(m.reached, fmt.Sprintf("this, because of a fault in the translator (%v); write it more plainly, and report it", stop))
		}
	}()
	system.Text = []byte(m.text(system.Name, m.root()))
	return system
}

// root translates the system itself.
func (m *module) root() *function {
	const instead = "keep the entities in an array, with a flag for those in play"
	signature := m.system.Object.Signature()
	for v := range signature.Params().Variables() {
		if isWorld(subset.Pointee(v.Type()), "Spawner") {
			m.refuse(m.system.Decl.Name, "a system that spawns into a pool; %s", instead)
		}
	}
	if results := signature.Results(); results.Len() > 0 && isWorld(results.At(0).Type(), "Fate") {
		m.refuse(m.system.Decl.Name, "a system that removes a pool's entity; %s", instead)
	}
	return m.function(m.system.Decl.Name, m.system, nil)
}

func (m *module) refuse(node ast.Node, format string, args ...any) {
	panic(refusal(m.reason(node, fmt.Sprintf(format, args...))))
}

// exclude refuses a node if there is a reason against it.
func (m *module) exclude(node ast.Node, why string) {
	if why != "" {
		m.refuse(node, "%s", why)
	}
}

func (m *module) reason(node ast.Node, why string) string {
	if len(m.calling) > 1 {
		why += fmt.Sprintf(" (reached from %s)", subset.Name(m.system.Object))
	}
	return fmt.Sprintf("%s: cannot translate %s", m.position(node.Pos()), why)
}

// position names a place by its file and that file's folder, so that a recorded reason is the same in every checkout.
func (m *module) position(pos token.Pos) string {
	at := m.source.Files.Position(pos)
	at.Filename = path.Join(filepath.Base(filepath.Dir(at.Filename)), filepath.Base(at.Filename))
	return at.String()
}

func isWorld(t types.Type, name string) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == name && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == subset.Toolkit+"world"
}

// support calls a function of the module go, which has Go's operators.
func (m *module) support(function string, arguments ...code) code {
	m.usesGo = true
	return cairosrc.Call("go::"+function, arguments...)
}
