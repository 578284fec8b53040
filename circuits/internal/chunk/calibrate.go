package chunk

import "slices"

// percentile is the share of runs of sample play that a table's Usage is enough for.
const percentile = 90

// Calibrate sets each table's Usage, and the Usual factors of the tick and the rows, from sample rounds.
func (e *Evaluator) Calibrate(rounds []Sample) error {
	var uses [][][]use // by round and tick
	var last *run
	tick, rows, played := new(census), make([]census, len(e.rows)), 0
	for _, round := range rounds {
		ticks := make([][]use, len(round.Inputs))
		r := e.begin(round.Start, nil)
		for t, inputs := range round.Inputs {
			r.onRow = func(table, row int) { ticks[t] = append(ticks[t], use{table, row}) }
			if tick.sample(e.tick, r.step(inputs), r.constants); r.err != nil {
				return unprovable(t+1, r.err)
			}
		}
		for table, used := range r.used {
			for _, f := range used {
				rows[table].sample(e.rows[table], f, r.constants)
			}
		}
		uses, last, played = append(uses, ticks), r, played+len(ticks)
	}
	if last == nil {
		return nil
	}
	e.setUsage(uses)
	e.tick.Usual = tick.result()
	for table, budget := range e.budgets(played / len(rounds)) {
		row, idle := e.rows[table], budget*len(rounds)-rows[table].frames
		rows[table].count(row, last.evaluate(row, last.idleInputs(table)), last.constants, max(idle, 1))
		row.Usual = rows[table].result()
	}
	return nil
}

func (e *Evaluator) setUsage(uses [][][]use) {
	longest := len(slices.MaxFunc(uses, func(a, b [][]use) int { return len(a) - len(b) }))
	for length := 1; length <= longest; length *= 2 {
		counts := make([][]int, len(e.rows))
		for _, ticks := range uses {
			for from := 0; from+length <= len(ticks); from += max(length/8, 1) {
				for table, n := range e.distinct(ticks[from : from+length]) {
					counts[table] = append(counts[table], n)
				}
			}
		}
		for i, table := range e.Program.Tables {
			slices.Sort(counts[i])
			rows := counts[i][(len(counts[i])-1)*percentile/100]
			if length > 1 {
				rows = max(rows, table.Usage[len(table.Usage)-1])
			}
			table.Usage = append(table.Usage, rows)
		}
	}
}

// A Sample is a round of ordinary play, up to its end.
type Sample struct {
	Start  Boundary
	Inputs [][]int64
}

type use struct{ table, row int }

func (e *Evaluator) distinct(ticks [][]use) []int {
	seen, rows := map[use]bool{}, make([]int, len(e.rows))
	for _, uses := range ticks {
		for _, u := range uses {
			if !seen[u] {
				seen[u] = true
				rows[u.table]++
			}
		}
	}
	return rows
}
