package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/tickproof/tickproof/circuits/generate"
	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/deploy/internal/class"
	"github.com/tickproof/tickproof/internal/cairosrc"
	"github.com/tickproof/tickproof/internal/subset"
	"github.com/tickproof/tickproof/internal/translate"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/world"
)

const librarySystems = "deploy/contracts/systems"

var library = class.Generated{Dir: "deploy/contracts/components", Classes: embedded + "components"}

// libraryTypes are all of package components, and the resources of world and sim.
var libraryTypes = []world.Type{
	world.TypeFor[world.Round](),
	world.TypeFor[sim.Rand](),
	world.TypeFor[sim.Scale](),
	world.TypeFor[sim.Boxes](),
	world.TypeFor[c.Health](),
	world.TypeFor[c.Death](),
	world.TypeFor[c.Weapon](),
	world.TypeFor[c.Trigger](),
	world.TypeFor[c.WeaponModel](),
	world.TypeFor[c.Arsenal](),
	world.TypeFor[c.Bullet](),
	world.TypeFor[c.Lifetime](),
	world.TypeFor[c.Impact](),
	world.TypeFor[c.Depots](),
	world.TypeFor[c.Crate](),
	world.TypeFor[c.Command](),
	world.TypeFor[c.Timestep](),
	world.TypeFor[c.Friction](),
	world.TypeFor[c.Surface](),
	world.TypeFor[c.Thrust](),
	world.TypeFor[c.Position](),
	world.TypeFor[c.Velocity](),
	world.TypeFor[c.Size](),
	world.TypeFor[c.Weight](),
	world.TypeFor[c.RandomSpeed](),
	world.TypeFor[c.Terrain](),
	world.TypeFor[c.Buttons](),
	world.TypeFor[c.Input](),
	world.TypeFor[c.LastButtons](),
	world.TypeFor[c.Legs](),
	world.TypeFor[c.Facing](),
	world.TypeFor[c.Footing](),
	world.TypeFor[c.Jumps](),
	world.TypeFor[c.Lives](),
	world.TypeFor[c.Score](),
	world.TypeFor[c.Clock](),
	world.TypeFor[c.Zone](),
}

// generateLibrary writes the library's Cairo, or checks it.
func generateLibrary(check bool) error {
	files, err := library.Files(libraryTypes)
	if err != nil {
		return err
	}
	return writeOrCheck(files, check)
}

// generateSystems does the same for package systems.
func generateSystems(ctx context.Context, check bool) error {
	source, err := subset.Load(ctx, "", translate.LibraryPath)
	if err != nil {
		return err
	}
	files, err := cairosrc.SystemFiles(librarySystems, embedded, translate.Library(source), "")
	if err != nil {
		return err
	}
	return writeOrCheck(files, check)
}

func writeOrCheck(files generate.Files, check bool) error {
	if stale := files.Stale(); check && stale != nil {
		return fmt.Errorf("stale: %s; run `go run ./deploy/internal/class/build`", strings.Join(stale, ", "))
	}
	return files.Write()
}
