package translate

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/cairosrc"
	"github.com/tickproof/tickproof/internal/subset"
)

// reserved are the names that a module needs for other things.
var reserved = cairosrc.Scope(strings.Fields(`Array ArrayEq ArraySerde ContractAddress ContractState Copy Default Drop Err Event IRun None Ok Option
	PartialEq Result RunImpl Self Serde Some Span Storage System SystemImpl T bool core felt252 go i8 i16 i32 i64 starknet system u8 u16 u32 u64`))

const contract = `#[starknet::interface]
pub trait IRun<T> {
%s
}

#[starknet::contract]
pub mod %s {
    use starknet::ContractAddress;
    use crate::system;
    use super::*;

    /// Empty, as ` + "`system`" + ` addresses the slots itself.
    #[storage]
    struct Storage {}

    #[constructor]
    fn constructor(ref self: ContractState, needs: Span<ContractAddress>) {
        system::store_needs(needs);
    }

    #[abi(embed_v0)]
    impl SystemImpl = system::SystemImpl<ContractState>;

    #[abi(embed_v0)]
    impl RunImpl of IRun<ContractState> {
%s
    }
}`

// text lays out the module: the rule first, then what it calls, its types, and the contract around it.
func (m *module) text(name string, root *function) string {
	entry := m.contract(root)
	head := append([]string{cairosrc.Header}, cairosrc.Comment("//!", fmt.Sprintf("The contract of %s, for every game that runs it.", name))...)
	if m.usesGo {
		head = append(head, "use crate::go;")
	}
	if m.impls != nil {
		head = append(head, "use crate::go::long::*;")
	}
	var constants []string
	for _, c := range m.constants {
		constants = append(constants, c.lines...)
	}
	items := [][]string{head, constants}
	for _, f := range m.functions {
		items = append(items, f.lines)
	}
	for _, d := range m.declared {
		items = append(items, d.lines())
	}
	var text []string
	for _, item := range append(items, m.impls, []string{entry}) {
		if len(item) > 0 {
			text = append(text, strings.Join(item, "\n"))
		}
	}
	return strings.Join(text, "\n\n") + "\n"
}

// contract returns the ABI. What run returns follows from the signature alone, so that a game knows it from its plan.
func (m *module) contract(root *function) string {
	var declared, taken, arguments, results, kinds []code
	var names []string
	for _, p := range root.parameters {
		m.derive(m.system.Decl.Name, subset.Pointee(p.kind), "Serde")
		parameter := text(p.name + ": " + m.typeName(m.system.Decl.Name, subset.Pointee(p.kind)))
		declared = append(declared, parameter)
		if p.byRef {
			taken, arguments = append(taken, join(text("mut "), parameter)), append(arguments, text("ref "+p.name))
		} else {
			taken, arguments = append(taken, parameter), append(arguments, text(p.name))
		}
		for _, written := range m.pointersIn(p) {
			results, names = append(results, written.value), append(names, "`"+written.value.String()+"`")
			kinds = append(kinds, text(m.typeName(m.system.Decl.Name, written.kind)))
		}
	}
	if len(results) > maxTuple {
		m.refuse(m.system.Decl.Name, "a system that has more than %d pointers; split it", maxTuple)
	}
	call := cairosrc.Call("super::"+root.name, arguments...)
	body, doc := block{{code: join(call, text(";"))}}, fmt.Sprintf("Runs `%s`.", root.name)
	switch {
	case m.system.Object.Signature().Results().Len() > 0:
		body, kinds, doc = block{{code: call}}, []code{text("bool")}, fmt.Sprintf("Asks `%s`.", root.name)
	case len(results) > 0:
		body = append(body, statement{code: cairosrc.Tuple(results...)})
		doc = fmt.Sprintf("Runs `%s`, and returns what it may write: %s.", root.name, strings.Join(names, ", "))
	}
	const indent = cairosrc.Indent
	trait := append(cairosrc.Comment(indent+"///", doc+"\n\nRequirements: the Go function does not panic. Events: none."),
		join(cairosrc.Signature("run", slices.Insert(declared, 0, text("self: @T")), kinds), text(";")).Lines(indent)...)
	run := block{{arms: []arm{{cairosrc.Signature("run", slices.Insert(taken, 0, text("self: @ContractState")), kinds), body}}}}
	name := m.names.Claim(cairosrc.TypeName(m.system.Object.Name())+"Contract", "")
	return fmt.Sprintf(contract, strings.Join(trait, "\n"), name, strings.Join(run.lines(indent+indent), "\n"))
}

// pointersIn returns what a parameter points to: all of it, or some members of a view.
func (m *module) pointersIn(p parameter) (targets []typed) {
	if subset.IsPointer(p.kind) {
		return []typed{{text(p.name), subset.Pointee(p.kind)}}
	}
	if isView(p.kind) {
		for _, member := range m.declare(m.system.Decl.Name, p.kind).members {
			if subset.IsPointer(member.kind) {
				targets = append(targets, typed{text(p.name).Member(text(member.name)), subset.Pointee(member.kind)})
			}
		}
	}
	return targets
}

// variableName names a variable, after its type if it has no name of its own.
func variableName(v *types.Var) string {
	name := strings.Trim(v.Name(), "_")
	if named, ok := types.Unalias(subset.Pointee(v.Type())).(*types.Named); ok {
		name = cmp.Or(name, named.Obj().Name())
	}
	return cairosrc.ShortName(name)
}
