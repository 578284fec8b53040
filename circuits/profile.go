package circuits

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/sim"
)

// A Profile says what proving a round costs. Systems and Overhead add up to Constraints.
type Profile struct {
	Ticks       int    `json:"ticks"`
	Chunks      int    `json:"chunks"`
	Constraints int    `json:"constraints"` // of all chunks, waste included
	ChunkTicks  []int  `json:"chunkTicks"`
	Systems     []Cost `json:"systems"` // the dearest first
	Overhead    []Cost `json:"overhead"`
}

// A Cost is the constraints that something takes over a whole round.
type Cost struct {
	Name        string `json:"name"`
	Constraints int    `json:"constraints"`
}

// Profile cuts a round into chunks, solves each and checks all of its constraints. It needs no keys.
// It goes up to the end of the round, or as far as the transcript does.
func (c *Circuit) Profile(ctx context.Context, transcript *sim.Transcript, progress Progress) (*Profile, error) {
	r, err := play(c.program.game, transcript)
	if err != nil {
		return nil, err
	}
	pieces, err := c.cut(ctx, r, c.Ticks())
	if err != nil {
		return nil, err
	}
	profile := &Profile{Ticks: len(r.inputs), Chunks: len(pieces), Constraints: len(pieces) * c.Constraints(), ChunkTicks: []int{}}
	costs := map[string]int{}
	progress.report("solving", 0, profile.Ticks)
	for _, p := range pieces {
		if err := cmp.Or(ctx.Err(), c.satisfy(r, p)); err != nil {
			return nil, err
		}
		profile.ChunkTicks = append(profile.ChunkTicks, len(p.inputs))
		c.charge(costs, p)
		progress.report("solving", p.to.Log.Ticks, profile.Ticks)
	}
	for _, system := range c.chunk.Game.Systems {
		profile.Systems = append(profile.Systems, Cost{system.Name, costs[system.Name]})
		delete(costs, system.Name)
	}
	for name, n := range costs {
		profile.Overhead = append(profile.Overhead, Cost{name, n})
	}
	for _, list := range [][]Cost{profile.Systems, profile.Overhead} {
		slices.SortFunc(list, func(a, b Cost) int { return cmp.Or(b.Constraints-a.Constraints, cmp.Compare(a.Name, b.Name)) })
	}
	return profile, nil
}

// satisfy solves a chunk, with a random challenge in place of the commitment's.
func (c *Circuit) satisfy(r *round, p piece) error {
	wires, err := c.solve(r, p)
	if err != nil {
		return err
	}
	var challenge fr.Element
	c.system.Answer(wires, *challenge.MustSetRandom())
	if err := c.system.Check(wires); err != nil {
		return fmt.Errorf("ticks %d to %d cannot be proved, which is a bug in the compiler: %w", p.from.Log.Ticks+1, p.to.Log.Ticks, err)
	}
	return nil
}

// charge shares a chunk's constraints out.
func (c *Circuit) charge(costs map[string]int, p piece) {
	program, rest := c.chunk.Program, c.Constraints()
	add := func(name string, n int) { costs[name], rest = costs[name]+n, rest-n }
	addCopies := func(each map[string]int, used, budget int, idle string) {
		for name, n := range each {
			add(name, n*used)
			add(idle, n*(budget-used))
		}
	}
	addCopies(program.Tick.Costs, len(p.inputs), c.Ticks(), "idle ticks")
	for i, table := range program.Tables {
		addCopies(table.Row.Costs, p.rows[i], c.chunk.Budget(i), "idle rows")
	}
	add("state in and out", program.Setup.Cost()+program.Open.Cost()+program.Close.Cost())
	add("range table", 1<<program.Limb+program.SetsCost())
	add("hashing", rest)
}
