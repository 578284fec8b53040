package circuits

import (
	"fmt"
	"maps"
	"sync"

	"github.com/tickproof/tickproof/circuits/internal/chunk"
	"github.com/tickproof/tickproof/circuits/internal/program"
	"github.com/tickproof/tickproof/world"
)

// A Program is a game with its compiled form. It is safe for concurrent use.
// `go generate` writes one for each game, as Program in the package circuit below the game's.
type Program struct {
	game      world.Definition
	evaluator func() (*chunk.Evaluator, error)
}

// NewProgram is for generated code. It reads the compiled form only when that is first needed.
func NewProgram(game world.Definition, compiled []byte) *Program {
	return &Program{game, sync.OnceValues(func() (*chunk.Evaluator, error) {
		description, err := game.Describe()
		if err != nil {
			return nil, err
		}
		p, err := program.Parse(compiled)
		if err != nil {
			return nil, fmt.Errorf("%s: the generated circuit cannot be read: %w; run go generate", description.Name, err)
		}
		if p.Fingerprint != description.Fingerprint {
			return nil, fmt.Errorf("%s: the generated circuit is stale, since the state or the steps have changed; run go generate", description.Name)
		}
		return chunk.NewEvaluator(p, description), nil
	})}
}

// Game returns the game.
func (p *Program) Game() world.Definition { return p.game }

// Costs returns the constraints of each system, by its name in the game's description:
// those that it adds to every tick, and those of one copy of each of its rows.
func (p *Program) Costs() (map[string]int, error) {
	e, err := p.evaluator()
	if err != nil {
		return nil, err
	}
	costs := maps.Clone(e.Program.Tick.Costs)
	for _, table := range e.Program.Tables {
		for name, n := range table.Row.Costs {
			costs[name] += n
		}
	}
	bySystem := map[string]int{}
	for _, system := range e.Game.Systems {
		bySystem[system.Name] = costs[system.Name]
	}
	return bySystem, nil
}
