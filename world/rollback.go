package world

import (
	"fmt"
	"unsafe"
)

func (m *machine[S, U, I]) Restore(from Machine) {
	other, ok := from.(*machine[S, U, I])
	if !ok || other.rules != m.rules || len(other.inputs) != len(m.inputs) {
		panic(fmt.Sprintf("%s: Restore was given another game, or another number of players; give it a Clone of this round", m.rules.Name))
	}
	*m.state, m.setup = *other.state, other.setup
}

func (m *machine[S, U, I]) Checksum() uint64 { return m.rules.summer.Sum(unsafe.Pointer(m.state)) }

func (m *machine[S, U, I]) Missing(last []int64) {
	var input I
	m.rules.inputs.SetValues(&input, last)
	if m.rules.Missing != nil {
		input = m.rules.Missing(input)
	}
	m.rules.inputs.LegalValues(&input, last)
}
