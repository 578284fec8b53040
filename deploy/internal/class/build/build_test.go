package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy/internal/class"
	starter "github.com/tickproof/tickproof/examples/starter/game/circuit"
	duel "github.com/tickproof/tickproof/games/duel/circuit"
	rink "github.com/tickproof/tickproof/games/rink/circuit"
	"github.com/tickproof/tickproof/world"
)

const root = "../../../.."

func TestNoClassIsStale(t *testing.T) {
	t.Chdir(root)
	assert.NoError(t, generateLibrary(true))
	assert.NoError(t, generateSystems(t.Context(), true))
	targets, err := find(nil)
	assert.NoError(t, err)
	require.Greater(t, len(targets), len(libraryTypes))
	for _, target := range targets {
		assert.True(t, target.Fresh(target.Path), "%s is stale; run `go run ./deploy/internal/class/build`", target.Path)
	}
}

func TestTheLibraryHasEveryComponent(t *testing.T) {
	paths, err := filepath.Glob(root + "/components/*.go")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		require.NoError(t, err)
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok && spec.Name.IsExported() && file.Name.Name == "components" {
				name := "components." + spec.Name.Name
				assert.True(t, slices.ContainsFunc(libraryTypes, func(t world.Type) bool { return t.Name == name }), "add %s to libraryTypes", name)
			}
		}
	}
}

func TestGamesCarryAllTheirClasses(t *testing.T) {
	for _, program := range []*circuits.Program{duel.Program, rink.Program, starter.Program} {
		description, err := program.Game().Describe()
		require.NoError(t, err)
		require.NotEmpty(t, description.Components)
		for _, kind := range description.Components {
			_, err := class.Component(kind, program.Classes())
			assert.NoError(t, err)
		}
	}
}

func TestTheStarterCarriesItsSystems(t *testing.T) {
	description, err := starter.Program.Game().Describe()
	require.NoError(t, err)
	require.NotEmpty(t, description.Systems)
	for _, system := range description.Systems {
		_, err := class.System(system.Name, starter.Program.Classes())
		assert.NoError(t, err)
	}
}

func TestATypeHasOneClassInEveryModule(t *testing.T) {
	const file = "/circuit/cairo/classes/duel_stage" + class.Extension
	ours, err := class.ReadFile(root + "/games/duel" + file)
	require.NoError(t, err)
	theirs, err := class.ReadFile(root + "/examples/shield/game" + file)
	require.NoError(t, err)
	require.True(t, ours.Equal(theirs))
}
