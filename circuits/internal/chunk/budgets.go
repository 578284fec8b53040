package chunk

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/tickproof/tickproof/circuits/internal/r1cs"
	"github.com/tickproof/tickproof/internal/digest"
)

// budgets returns each table's rows for a chunk of so many ticks. Each fits the worst
// single tick, so budgets decide where a chunk ends and never whether a round can be proved.
func (e *Evaluator) budgets(ticks int) []int {
	rows := make([]int, len(e.rows))
	for i, table := range e.Program.Tables {
		// People do not play as the samples do, and any one table can end a chunk. So each gets a margin:
		// the geometric mean of what it takes and a hundredth of what the ticks take. Small tables gain most.
		usual, unit := usage(table.Usage, ticks), ticks*e.tickCost/100
		margin := new(big.Int).Sqrt(big.NewInt(int64(max(usual, 1) * unit / e.rowCosts[i])))
		rows[i] = min(max(table.Worst, usual+int(margin.Int64())), table.Worst*max(ticks, 1))
	}
	return rows
}

// usage reads a table's Usage between and beyond its points.
func usage(points []int, ticks int) int {
	i := bits.Len(uint(ticks)) - 1
	switch last := len(points) - 1; {
	case i < 0 || last < 0:
		return 0
	case i >= last:
		return points[last] * ticks >> last
	}
	return points[i] + (points[i+1]-points[i])*(ticks-1<<i)>>i
}

func (e *Evaluator) rowCost(budgets []int) (total int) {
	for i, rows := range budgets {
		total += rows * e.rowCosts[i]
	}
	return total
}

// topUp spends spare constraints on the tables, in proportion.
func (e *Evaluator) topUp(budgets []int, ticks, spare int) []int {
	rows := slices.Clone(budgets)
	for {
		next := -1
		for i := range rows {
			useful := rows[i] < e.Program.Tables[i].Worst*ticks && e.rowCosts[i] <= spare
			if useful && (next < 0 || rows[i]*budgets[next] < rows[next]*budgets[i]) {
				next = i
			}
		}
		if next < 0 {
			return rows
		}
		rows[next]++
		spare -= e.rowCosts[next]
	}
}

// Estimate returns about how many constraints a chunk of so many ticks needs.
func (e *Evaluator) Estimate(ticks int) int {
	hashing := len(e.inputs.Tick)*r1cs.CompressCost/e.inputs.TicksPerWord + 4 + len(e.Program.Carried)/maxTerms
	compressions := len(digest.Constants(e.Game))/2 + 2*len(digest.Variables(e.Game)) + len(digest.Posted(e.Game)) + 16
	ends := 1<<e.Program.Limb + e.setup.Cost() + e.open.Cost() + e.close.Cost() + e.Program.SetsCost() + compressions*r1cs.CompressCost
	return ends + ticks*(e.tickCost+hashing) + e.rowCost(e.budgets(ticks))
}
