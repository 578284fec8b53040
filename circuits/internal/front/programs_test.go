package front_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// preamble is what every random program may use. A program works on a vars, which pack then reports.
const preamble = `package main

import (
	"encoding/json"
	"os"

	"github.com/tickproof/tickproof/circuits/internal/testgames/calc"
	"github.com/tickproof/tickproof/sim"
)

type vars struct {
	int8 int8; uint8 uint8; int16 int16; uint16 uint16; int32 int32; uint32 uint32; int64 int64; uint64 uint64
	flag bool
	list [4]int16
}

func unpack(in calc.In, out *calc.Out) vars {
	return vars{in.I8, in.Tiny, int16(in.Small), in.U16, in.Small, in.U32, out.V[0], uint64(in.I64), in.P, [4]int16{1, in.I16, -3}}
}

func (v *vars) pack(out *calc.Out) {
	out.V = [6]int64{v.int64, int64(v.uint64), int64(v.int32)<<32 + int64(v.uint32),
		int64(v.int16)<<32 + int64(v.uint16)<<16 + int64(v.int8)<<8 + int64(v.uint8),
		int64(v.list[0])<<32 + int64(v.list[1])<<16 + int64(v.list[2]), int64(v.list[3]) << 1}
	if v.flag {
		out.V[5]++
	}
}

var table = [5]int16{7, -300, 7, 0, 12}

func id[T any](x T) T { return x }

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}

type number interface{ int64 | uint64 }

func divide[T number](x, d T, remainder bool) T {
	if d == 0 {
		return x
	}
	return pick(remainder, x%d, x/d)
}

func seldom(at *int16, by int8, when bool) bool {
	if !when {
		return false
	}
	sim.Rare()
	*at = int16(int32(*at) + int32(by))
	return *at > 0
}

func main() {
	var inputs []calc.In
	if err := json.NewDecoder(os.Stdin).Decode(&inputs); err != nil {
		panic(err)
	}
	state, setup := new(calc.State), calc.Usual
	calc.Start(state, &setup)
	results := make([][]calc.Out, len(programs))
	for i, program := range programs {
		var out calc.Out
		for _, in := range inputs {
			program(in, &out, &state.Fixed)
			results[i] = append(results[i], out)
		}
	}
	if err := json.NewEncoder(os.Stdout).Encode(results); err != nil {
		panic(err)
	}
}
`

var integerTypes = []string{"int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"}

// An author writes random programs in the provable subset.
type author struct {
	*rand.Rand
	locals []local
	loops  []string // their labels
	names  int
}

type local struct{ name, kind string }

func (a *author) oneOf(options ...string) string { return options[a.IntN(len(options))] }

func (a *author) fresh(prefix string) string {
	a.names++
	return fmt.Sprint(prefix, a.names)
}

func (a *author) program(name string) string {
	return fmt.Sprintf(`
func %[1]s(in calc.In, out *calc.Out, fixed *calc.Fixed) {
	v := unpack(in, out)
	body%[1]s(in, fixed, &v)
	v.pack(out)
}

func body%[1]s(in calc.In, fixed *calc.Fixed, v *vars) {
%[2]s}
`, name, a.block(1+a.IntN(3), 2+a.IntN(4)))
}

func (a *author) block(depth, statements int) string {
	outer := len(a.locals)
	var text strings.Builder
	for range statements {
		text.WriteString(a.statement(depth) + "\n")
	}
	a.locals = a.locals[:outer]
	return text.String()
}

func (a *author) statement(depth int) string {
	kind := a.oneOf(integerTypes...)
	inner := func() string { return "{\n" + a.block(depth-1, 1+a.IntN(3)) + "}" }
	switch choice := a.IntN(9 + 9*min(depth, 1)); choice {
	case 0, 1:
		return a.target(kind) + " = " + a.number(kind, 3)
	case 2:
		name, value := a.fresh("x"), a.number(kind, 2)
		a.locals = append(a.locals, local{name, kind})
		return fmt.Sprintf("%s := %s; _ = %[1]s", name, value)
	case 3:
		kind = a.oneOf("uint8", "uint16", "uint32", "uint64")
		return a.target(kind) + a.oneOf(" += ", " -= ", " *= ", " ^= ", " |= ") + a.number(kind, 2)
	case 4:
		return fmt.Sprintf("%s, v.flag = %s, %s", a.target(kind), a.number(kind, 1), a.condition(2))
	case 5:
		return fmt.Sprintf("*pick(%s, &%s, &%s) = %s", a.condition(1), a.target(kind), a.target(kind), a.number(kind, 1))
	case 6:
		return fmt.Sprintf("if %s && seldom(&%s, %s, %s) { v.flag = !v.flag }", a.condition(0), a.target("int16"), a.number("int8", 1), a.condition(1))
	case 7:
		return a.oneOf("sim.Rare()", "v.list[0], v.list[3] = v.list[3], v.list[0]")
	case 8:
		jumps := []string{"return"}
		for _, label := range a.loops {
			jumps = append(jumps, "break "+label, "continue "+label, "break", "continue")
		}
		return fmt.Sprintf("if %s { %s }", a.condition(1), a.oneOf(jumps...))
	case 9, 10, 11:
		return fmt.Sprintf("if %s %s", a.condition(2), inner())
	case 12:
		return fmt.Sprintf("if %s %s else if %s %s else %s", a.condition(1), inner(), a.condition(1), inner(), inner())
	case 13:
		return fmt.Sprintf("switch %s %% 5 {\ncase 0, 3: %s%s\ndefault: %s\ncase %s: %s\n}",
			a.number("uint8", 1), inner(), a.oneOf("", "; fallthrough"), inner(), a.number("uint8", 0), inner())
	case 14: // what it writes first, it has not read
		return fmt.Sprintf("if %s { sim.Rare(); %s = %s\n%s }", a.condition(1), a.target(kind), a.leaf(kind), inner())
	case 15:
		return a.boxLoop(inner)
	default:
		return a.loop(inner)
	}
}

// boxLoop writes a loop whose turns are rows.
func (a *author) boxLoop(inner func() string) string {
	label, cursor, box := a.fresh("loop"), a.fresh("wall"), a.box()
	a.loops, a.locals = append(a.loops, label), append(a.locals, local{"id(" + cursor + ".X)", "int32"})
	body := inner()
	a.loops, a.locals = a.loops[:len(a.loops)-1], a.locals[:len(a.locals)-1]
	return fmt.Sprintf("var %s sim.Cursor\n%s: for fixed.Walls.Next(&%[1]s, %[3]s) { if %[1]s.W > 99 { continue %[2]s }\n%[4]s\n}", cursor, label, box, body)
}

func (a *author) box() string {
	return fmt.Sprintf("(sim.Box{X: %s, Y: %s, W: 1})", a.oneOf("in.Small", "int32(v.int8 >> 3)", "7"), a.oneOf("int32(in.Tiny)", "int32(v.uint8 & 3)"))
}

func (a *author) loop(inner func() string) string {
	label, index := a.fresh("loop"), a.fresh("i")
	head := a.oneOf(
		fmt.Sprintf("%s := range uint8(2)", index), fmt.Sprintf("%s := range in.Tiny", index),
		fmt.Sprintf("%s := uint8(3); %[1]s > %s & 3; %[1]s--", index, a.number("uint8", 0)))
	a.loops, a.locals = append(a.loops, label), append(a.locals, local{"id(" + index + ")", "uint8"})
	body := inner()
	a.loops, a.locals = a.loops[:len(a.loops)-1], a.locals[:len(a.locals)-1]
	return fmt.Sprintf("%s: for %s { if %s > 9 { continue %[1]s }\n%[4]s\n}", label, head, index, body)
}

func (a *author) target(kind string) string {
	targets := []string{"v." + kind}
	if kind == "int16" {
		targets = append(targets, fmt.Sprintf("v.list[%s %% 4]", a.number("uint8", 0)), "v.list[fixed.Place]")
	}
	for _, l := range a.locals {
		if l.kind == kind && !strings.HasPrefix(l.name, "id(") {
			targets = append(targets, l.name)
		}
	}
	return a.oneOf(targets...)
}

func (a *author) condition(depth int) string {
	kind := a.oneOf(integerTypes...)
	switch a.IntN(4 + 4*min(depth, 1)) {
	case 0:
		return a.oneOf("in.P", "in.Q", "v.flag", "!in.Q", "fixed.Walls.Touch("+a.box()+")")
	case 1:
		return a.oneOf("in.Small", "int32(in.Tiny)", "v.int32") + a.comparison() + fmt.Sprint(a.IntN(9)-3)
	case 2:
		x, lo := a.oneOf("in.Small", "in.I8", "v.int16", "v.int32", "v.int64"), a.IntN(9)-4
		return fmt.Sprintf("(%d %s %s && %[3]s %s %d)", lo, a.oneOf("<", "<="), x, a.oneOf("<", "<="), lo+a.IntN(20))
	case 3, 4:
		return a.number(kind, depth) + a.comparison() + a.number(kind, depth)
	case 5:
		return fmt.Sprintf("(%s && %s %s 0 && %s)", a.condition(0), a.leaf(kind), a.oneOf("==", "!="), a.condition(0))
	}
	return a.oneOf("", "!") + "(" + a.condition(depth-1) + a.oneOf(" && ", " || ") + a.condition(depth-1) + ")"
}

func (a *author) comparison() string { return a.oneOf(" < ", " <= ", " == ", " != ", " >= ", " > ") }

func (a *author) number(kind string, depth int) string {
	if depth == 0 || a.IntN(6) == 0 {
		return a.leaf(kind)
	}
	x, y := a.number(kind, depth-1), a.number(kind, depth-1)
	// A signed operation must not overflow, so it is done in a wider or an unsigned type.
	wide := "uint64"
	if kind[0] == 'i' && kind != "int64" {
		wide = "int64"
	}
	switch a.IntN(9) {
	case 0, 1:
		op := a.oneOf("+", "-", "*")
		if kind[0] == 'u' {
			return fmt.Sprintf("(%s %s %s)", x, op, y)
		}
		return fmt.Sprintf("%s(%s(%s) %s %[2]s(%[5]s))", kind, wide, x, op, y)
	case 2:
		return fmt.Sprintf("(%s %s %s)", x, a.oneOf("&", "|", "^", "&^"), y)
	case 3:
		return fmt.Sprintf("%s(divide(%s(%s), %[2]s(%[4]s), %t))", kind, wide, x, y, a.IntN(2) == 0)
	case 4:
		return fmt.Sprintf("(%s %s %d)", x, a.oneOf("/", "%", ">>"), 1+a.IntN(17))
	case 5:
		count := a.oneOf("in.Tiny", "in.U8", "(v.uint8 & 7)", "3")
		return a.oneOf(fmt.Sprintf("(%s >> %s)", x, count), fmt.Sprintf("%s(uint64(%s) << %s)", kind, x, count))
	case 6:
		return fmt.Sprintf("%s(%s, %s)", a.oneOf("min", "max"), x, y)
	case 7:
		return fmt.Sprintf("pick(%s, %s, ^%s)", a.condition(depth-1), x, y)
	}
	return fmt.Sprintf("%s(%s)", kind, a.number(a.oneOf(integerTypes...), depth-1))
}

func (a *author) leaf(kind string) string {
	sources := []string{"in.I8", "in.U8", "in.I16", "in.U16", "in.I32", "in.U32", "in.I64", "in.Small", "in.Small", "in.Tiny", "v.list[in.Tiny]"}
	sources = append(sources, a.oneOf("table[v.uint8 % 5]", "table[in.Tiny]", "fixed.List[in.Tiny]", "fixed.List[v.uint16 % 3]"),
		a.oneOf("fixed.Place", "v.list[fixed.Place]", "[3]int16{1, table[fixed.Place], fixed.List[0]}[fixed.Place]"))
	sources = slices.Concat(sources, slices.Repeat([]string{"v." + kind}, 4), []string{"v." + a.oneOf(integerTypes...)})
	for _, l := range a.locals {
		sources = append(sources, l.name, l.name)
	}
	if a.IntN(4) == 0 { // id keeps Go from folding it
		return fmt.Sprintf("%s(id[int64](%d))", kind, []int64{0, 1, -1, 2, 7, 255, -128, 1 << 15, 1<<31 - 1, -1 << 63}[a.IntN(10)])
	}
	return kind + "(" + a.oneOf(sources...) + ")"
}
