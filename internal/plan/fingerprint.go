package plan

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
)

// Fingerprint hashes the leaves, the input, and the schedule with every function and binding.
// It is the same on every platform. It does not cover the bodies of functions.
func (p *Plan) Fingerprint() string {
	h := sha256.New()
	for _, leaves := range [][]Leaf{p.Leaves, p.InputLeaves} {
		for _, l := range leaves {
			fmt.Fprintln(h, l.Path, l.Type.Kind(), l.Component, l.Role, l.Min, l.Max, l.Posted)
		}
		fmt.Fprintln(h)
	}
	for _, k := range p.Kinds {
		fmt.Fprintln(h, k.Name, k.Count, k.Pool)
	}
	writeSteps(h, p.Steps)
	return hex.EncodeToString(h.Sum(nil)[:16])
}

func writeSteps(w io.Writer, steps []Step) {
	for _, s := range steps {
		switch s := s.(type) {
		case *Pass:
			fmt.Fprintln(w, "each", s.Kind.Name)
		case *If:
			fmt.Fprint(w, "if ")
			writeCall(w, s.Condition)
		case *On:
			fmt.Fprintln(w, "on", s.Event.Source, s.Event.Field.Number)
		case Rare:
			fmt.Fprintln(w, "rare")
		case *Call:
			writeCall(w, s)
		}
		writeSteps(w, inside(s))
		fmt.Fprintln(w, "end")
	}
}

func writeCall(w io.Writer, c *Call) {
	fmt.Fprintln(w, c.Func.Package, c.Func.Name, c.Removes)
	for _, arg := range c.Args {
		fmt.Fprintln(w, arg.Source, arg.Type, arg.Field.Number)
		switch arg.Source {
		case View:
			writeMembers(w, members(arg.Type), c.Others...)
		case Spawner:
			writeMembers(w, arg.Spawned, arg.Pool)
		}
	}
}

func writeMembers(w io.Writer, list []Member, kinds ...*Kind) {
	for _, m := range list {
		fmt.Fprintln(w, m.Name, m.Type)
	}
	for _, k := range kinds {
		fmt.Fprintln(w, "in", k.Name)
	}
}
