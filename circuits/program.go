package circuits

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"sync"

	"github.com/tickproof/tickproof/circuits/internal/chunk"
	"github.com/tickproof/tickproof/circuits/internal/origin"
	"github.com/tickproof/tickproof/circuits/internal/program"
	"github.com/tickproof/tickproof/world"
)

// A Program is a game with its compiled form. It is safe for concurrent use.
// `go generate` writes one for each game, as Program in the package circuit below the game's.
type Program struct {
	game      world.Definition
	compiled  func() (*chunk.Evaluator, error) // fits the state and the steps
	evaluator func() (*chunk.Evaluator, error) // and the systems' code, as far as can be told
	classes   fs.FS
}

// NewProgram is for generated code. It reads the compiled form only when that is first needed.
func NewProgram(game world.Definition, compiled []byte) *Program {
	p, anchor := &Program{game: game}, origin.Caller(1)
	p.compiled = sync.OnceValues(func() (*chunk.Evaluator, error) { return load(game, compiled) })
	p.evaluator = sync.OnceValues(func() (*chunk.Evaluator, error) {
		e, err := p.compiled()
		if err != nil {
			return nil, err
		}
		if err := origin.Verify(compiled, game, anchor); err != nil {
			return nil, fmt.Errorf("%s: %w", e.Game.Name, stale(err))
		}
		return e, nil
	})
	return p
}

// WithClasses is for generated code. It gives the program the class files in a folder, and returns it.
func (p *Program) WithClasses(files fs.FS, folder string) *Program {
	p.classes, _ = fs.Sub(files, folder) // a malformed path leaves it with none
	return p
}

// Classes returns the compiled Starknet contracts of the game's own components, or nil.
func (p *Program) Classes() fs.FS { return p.classes }

func load(game world.Definition, compiled []byte) (*chunk.Evaluator, error) {
	description, err := game.Describe()
	if err != nil {
		return nil, err
	}
	if len(compiled) == 0 {
		return nil, fmt.Errorf("%s: its circuit is not generated yet; run `go generate ./...`", description.Name)
	}
	p, err := program.Parse(compiled)
	if errors.Is(err, program.ErrNewer) {
		return nil, fmt.Errorf("%s: circuit/program.json: %w", description.Name, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: the generated circuit cannot be read: %w; run go generate", description.Name, err)
	}
	if p.Fingerprint != description.Fingerprint {
		return nil, fmt.Errorf("%s: %w", description.Name, stale(errors.New("the state or the steps have changed")))
	}
	return chunk.NewEvaluator(p, description), nil
}

func stale(since error) error {
	return fmt.Errorf("the generated circuit is stale, since %w; run go generate", since)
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
