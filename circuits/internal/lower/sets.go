package lower

import (
	"encoding/json"
	"math/big"

	"github.com/tickproof/tickproof/circuits/internal/program"
)

// setShare is how many times larger than any set the range table is, since a chunk pays for each row of both.
const setShare = 32

// worthASet reports whether lookups in a set of so many rows are likely to repay them.
func (e *emitter) worthASet(rows *big.Int) bool {
	return !e.once && rows.Cmp(big.NewInt(1<<e.limb/setShare)) <= 0
}

// ladder returns rows of one word: the multiples of step below top, and top.
func ladder(top, step int64) (rows [][]expr) {
	for n := int64(0); n < top; n += step {
		rows = append(rows, []expr{constant(big.NewInt(n))})
	}
	return append(rows, []expr{constant(big.NewInt(top))})
}

// set returns the place in the program of the set with these rows, whose words must be global.
func (l *lowering) set(rows [][]expr) int {
	set := make(program.Set, len(rows))
	for i, row := range rows {
		set[i] = sums(row)
	}
	key, _ := json.Marshal(set) // plain data
	if _, known := l.sets[string(key)]; !known {
		l.sets[string(key)], l.program.Sets = len(l.program.Sets), append(l.program.Sets, set)
	}
	return l.sets[string(key)]
}

// member requires the words to be a row of a set, whatever field elements they are.
func (e *emitter) member(set int, words []expr) {
	e.template.Costs[e.system] += keyCost(words)
	e.template.Members = append(e.template.Members, program.Member{Set: set, Words: sums(words)})
}

func (e *emitter) among(x expr, rows [][]expr) { e.member(e.set(rows), []expr{x}) }

// entry requires n to name one of the rows, whose first words count from 0, and returns that row's other words.
func (e *emitter) entry(n expr, rows [][]expr) []expr {
	set := e.set(rows)
	words := e.hint(program.Step{Op: program.Entry, N: len(rows[0]) - 1, Table: set}, n)
	e.member(set, append([]expr{n}, words...))
	return words
}
