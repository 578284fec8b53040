package program

import "math/big"

// A Template is a straight piece of circuit. Its wire 0 is the constant 1 and its inputs come
// next. A negative wire −w is the Setup template's wire w.
type Template struct {
	Name   string `json:"name"`
	Inputs int    `json:"inputs"`
	Wires  int    `json:"wires"` // wire 0 included

	Steps       []Step   `json:"steps"`
	Constraints [][3]Sum `json:"constraints"` // A·B = C
	Ranges      []Sum    `json:"ranges"`      // each is in the range table
	Lookups     []Lookup `json:"lookups"`
	Members     []Member `json:"members,omitempty"`
	Outputs     []Sum    `json:"outputs"`

	// Usual has, for each Product step and then each constraint, the values that A and B most often
	// have together. The circuit has the same constraint about A and B less those, since a
	// constraint whose factors are both zero is the cheapest to prove. It is empty before calibration.
	Usual [][2]int64 `json:"usual,omitempty"`

	Costs map[string]int `json:"costs"` // constraints, by system
}

// Cost returns the constraints of one copy.
func (t *Template) Cost() (total int) {
	for _, n := range t.Costs {
		total += n
	}
	return total
}

// A Sum is a linear combination of wires.
type Sum struct {
	Wires []int      `json:"w,omitempty"`
	By    []*big.Int `json:"k,omitempty"`
}

// A Lookup adds Count copies of a key to a multiset that must end up empty.
type Lookup struct {
	Pool  bool  `json:"pool,omitempty"` // Table is a pool's index
	Table int   `json:"table"`
	Count Sum   `json:"count"`
	Words []Sum `json:"words"`
	Gated int   `json:"gated,omitempty"` // so many of the last words must be zero unless Count is 1
}

// A Member requires its words to be a row of one of the program's Sets.
type Member struct {
	Set   int   `json:"set"`
	Words []Sum `json:"words"`
}

// A Step finds the wires Out to Out+N−1 from its Args. It only proposes values:
// the constraints must force them, but for Product, which is a constraint too.
type Step struct {
	Op    Op     `json:"op"`
	Out   int    `json:"out,omitempty"`
	N     int    `json:"n,omitempty"`
	Args  []Sum  `json:"args"`
	Bits  int    `json:"bits,omitempty"`
	Table int    `json:"table,omitempty"` // or pool, or set
	Label string `json:"label,omitempty"`
}

// An Op is a sort of step.
type Op string

// The steps, with their Args.
const (
	Product  Op = "product"  // a, b, c: a·b + c
	Ratio    Op = "ratio"    // a, b: a/b in the field, or 0
	IsZero   Op = "zero"     // x, a, b: a if x is 0, or else b
	Least    Op = "least"    // a, b
	Rung     Op = "rung"     // x, top: x without its lowest Bits bits, but at most top
	Entry    Op = "entry"    // n: the other words of a set's row n
	Sign     Op = "sign"     // x: x >= 0
	Limbs    Op = "limbs"    // x: its digits of Bits bits, but the lowest
	OneHot   Op = "hot"      // x: whether it is 2, 3 and so on
	Quotient Op = "quotient" // x, d
	Root     Op = "root"     // x
	Side     Op = "side"     // need, four gaps: if need, the first gap that is not negative
	Check    Op = "check"    // x, lo, hi: finds nothing, but explains what the constraints would refuse
	Call     Op = "call"     // gate, the row's inputs after the first, the results if skipped
	Push     Op = "push"     // gate, index, fields
	Pop      Op = "pop"      // gate, index, the fields if skipped
	Query    Op = "query"    // gate, x, y, first box to try: the cell's four sides, found, and index if it is needed
)
