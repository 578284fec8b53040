package arith

import (
	"cmp"
	"errors"
	"math/big"
)

// Unreachable is the panic of generated code on a path that no calldata leads to.
const Unreachable = "internal error"

// A Kind says how a group of values enters or leaves a Cairo function.
type Kind int

// The kinds of port.
const (
	Value  Kind = iota // a parameter or result of type [u384; n]
	Stream             // popped from a ref Span<u384>, or appended to a ref Array<u384>
	Table              // pairs: picked from a Span by digits popped from the back of another, or appended to an Array
	Zero               // a result that must be zero; the port's name is the panic
)

// A Port is a group of inputs or outputs.
type Port struct {
	Kind Kind
	Name string
	Size int
}

// A Func is one circuit.
type Func struct {
	Name, Doc string
	Modulus   *big.Int
	In, Out   []Port
	Undefined string // the panic on a division by zero, if the circuit divides
	Body      func(in [][]V) (out [][]V)
}

func (f *Func) undefined() string { return cmp.Or(f.Undefined, Unreachable) }

// Run evaluates f on native values. Its error is the short string with which Cairo would panic.
func (f *Func) Run(in ...[]V) (out [][]V, err error) {
	defer func() {
		r := recover()
		if failure, _ := r.(error); errors.Is(failure, errInverse) {
			err = errors.New(f.undefined())
		} else if r != nil {
			panic(r)
		}
	}()
	out = f.Body(in)
	for i, port := range f.Out {
		for _, v := range out[i] {
			if port.Kind == Zero && len(v.(Poly)) != 0 {
				return nil, errors.New(port.Name)
			}
		}
	}
	return out, nil
}
