package main

import (
	"fmt"
	"slices"
	"strings"
)

const (
	registers = 16
	width     = 4 // instructions a cycle
)

// A value is the result of one instruction, or else an operand in memory.
type value struct {
	op      string   // "" for an operand in memory
	memory  string   // that operand, or where a store goes
	args    []*value // in the assembler's order; only the first may be in memory
	after   []*value // what must come before, besides args
	latency int

	ready    int // the cycle at which the result is there
	register int
}

// inPlace tells whether the result overwrites the last argument.
func (v *value) inPlace() bool { return strings.HasPrefix(v.op, "VF") }

func (v *value) isStore() bool { return v.op != "" && v.memory != "" }

// schedule moves instructions up into the cycles in which earlier ones wait, as far as the registers allow.
// A processor does that too, but looks only a few dozen instructions ahead. It saves a twentieth of a product's time.
func schedule(code []*value) []*value {
	code = slices.Clone(code)
	for done, cycle := 0, 0; done < len(code); cycle++ {
		for i, issued := done, 0; i < len(code) && issued < width; i++ {
			v := code[i]
			if slices.ContainsFunc(slices.Concat(v.args, v.after), func(a *value) bool {
				return a.ready > cycle || slices.Contains(code[done:i], a)
			}) {
				continue
			}
			if moved := slices.Concat(code[:done], code[i:i+1], code[done:i], code[i+1:]); allocate(moved) {
				code, v.ready = moved, cycle+v.latency
				done, issued = done+1, issued+1
			}
		}
	}
	return code
}

// allocate gives each result a register, and tells whether there were enough.
func allocate(code []*value) bool {
	last := map[*value]*value{}
	for _, v := range code {
		for _, a := range v.args {
			last[a] = v
		}
	}
	var taken [registers]bool
	for _, v := range code {
		for _, a := range v.args {
			if a.op != "" && last[a] == v {
				taken[a.register] = false
			}
		}
		switch {
		case v.isStore():
			continue
		case v.inPlace():
			v.register = v.args[len(v.args)-1].register
		default:
			v.register = slices.Index(taken[:], false)
		}
		if v.register < 0 || taken[v.register] {
			return false
		}
		taken[v.register] = true
	}
	return true
}

func (v *value) operand() string {
	if v.memory != "" {
		return v.memory
	}
	return fmt.Sprint("Y", v.register)
}

// assemble returns the instructions' text, in a good order.
func assemble(code []*value) (lines []string) {
	if !allocate(code) {
		panic("a kernel needs too many registers in the order that it was written")
	}
	code = schedule(code)
	allocate(code)
	for _, v := range code {
		var operands []string
		for _, a := range v.args {
			operands = append(operands, a.operand())
		}
		if !v.inPlace() {
			operands = append(operands, v.operand())
		}
		lines = append(lines, v.op+" "+strings.Join(operands, ", "))
	}
	return lines
}
