package generate

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/types"
	"os"

	"github.com/tickproof/tickproof/circuits/internal/front"
	"github.com/tickproof/tickproof/circuits/internal/origin"
	"github.com/tickproof/tickproof/circuits/internal/program"
	"github.com/tickproof/tickproof/internal/subset"
	"github.com/tickproof/tickproof/world"
)

// store returns a program's file, with the record by which it will be known to be stale.
func store(p *program.Program, source *subset.Source, described front.Game, game world.Definition) (_ []byte, err error) {
	record := origin.Record{Source: map[string]map[string]string{}}
	if record.Probes, err = origin.Probes(game); err != nil {
		return nil, err
	}
	names := map[string][]string{}
	roots := subset.Called(described.Plan.Steps)
	if described.Start != nil {
		roots = append(roots, *described.Start)
	}
	for _, object := range source.Reached(roots) {
		names[object.Pkg().Path()] = append(names[object.Pkg().Path()], declaredName(object))
	}
	for path := range names {
		_, dir := source.Package(path)
		if record.Source[path], err = origin.Hashes(dir, names[path]); err != nil {
			return nil, err
		}
	}
	data, err := json.Marshal(struct {
		*program.Program
		origin.Stored
	}{p, origin.Stored{Origin: record}})
	return append(data, '\n'), err
}

// checkReplaceable refuses a program's file of a later format, as deployed keys may fit no other.
func checkReplaceable(path string) error {
	old, _ := os.ReadFile(path) // one that is missing or damaged gives way
	if _, err := program.Parse(old); errors.Is(err, program.ErrNewer) {
		return fmt.Errorf("%s: %w, or empty the file to compile the game with this release", path, err)
	}
	return nil
}

func declaredName(object types.Object) string {
	f, ok := object.(*types.Func)
	if !ok || f.Signature().Recv() == nil {
		return object.Name()
	}
	receiver := f.Signature().Recv().Type()
	if pointer, ok := types.Unalias(receiver).(*types.Pointer); ok {
		receiver = pointer.Elem()
	}
	return receiver.(interface{ Obj() *types.TypeName }).Obj().Name() + "." + f.Name()
}
