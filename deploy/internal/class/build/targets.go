package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/tickproof/tickproof/circuits/generate"
	"github.com/tickproof/tickproof/deploy/internal/class"
)

const (
	embedded = "deploy/internal/class/classes/"
	testdata = "deploy/starknet/testdata/"
)

// A group is the targets that one name stands for. Paths are from the root of the checkout.
type group struct {
	name    string
	targets func() ([]class.Target, error)
}

// The slowest come first, so that the small ones fill in around them.
var groups = []group{
	project("verifier", "verifier::contract::Verifier", "deploy/contracts/verifier", embedded),
	project("game", "world::game::Game", "deploy/contracts/world", embedded),
	project("turns", "turns::game::TurnGame", "deploy/contracts/turns", embedded),
	project("middleware", "turns::middleware::Middleware", "deploy/contracts/turns", embedded),
	project("system", "world::system::System", "deploy/contracts/world", embedded),
	project("deployer", "world::deployer::Deployer", "deploy/contracts/world", embedded),
	project("prize", "prize::Prize", "examples/prize", testdata),
	project("account", "account::Account", testdata+"account", testdata),
	project("intruder", "intruder::Intruder", testdata+"intruder", testdata),
	{"components", library.Targets},
	{"systems", func() ([]class.Target, error) { return class.SystemTargets(librarySystems, embedded) }},
	game("duel", "games/duel"),
	game("rink", "games/rink"),
	game("crowd", "deploy/starknet/internal/crowd"),
	game("dash", "deploy/ledgertest/internal/dash"),
	game("tug", "cli/internal/tug"),
	systemsOf("tug", "cli/internal/tug"),
	game("starter", "examples/starter/game"),
	systemsOf("starter", "examples/starter/game"),
	game("shield", "examples/shield/game"),
}

func game(name, dir string) group {
	return group{name, func() ([]class.Target, error) {
		targets, err := class.Own(filepath.Join(dir, generate.CairoFolder)).Targets()
		if err == nil && len(targets) == 0 {
			err = fmt.Errorf("%s has no Cairo; run go generate there", dir)
		}
		return targets, err
	}}
}

// systemsOf is for a game that is played on chain.
func systemsOf(name, dir string) group {
	return group{name, class.Own(filepath.Join(dir, generate.CairoFolder)).Systems}
}

func project(name, contract, dir, into string) group {
	return group{name, func() ([]class.Target, error) {
		source, err := class.Project(name, contract, dir)
		if err != nil {
			return nil, err
		}
		return []class.Target{{Source: source, Path: into + name + class.Extension}}, nil
	}}
}

// find returns the targets of the named groups, or of all. It goes on past a group that cannot be read.
func find(names []string) (targets []class.Target, err error) {
	for _, name := range names {
		if !slices.ContainsFunc(groups, func(g group) bool { return g.name == name }) {
			return nil, fmt.Errorf("no contract is called %q; see the table in deploy/internal/class/build/targets.go", name)
		}
	}
	for _, g := range groups {
		if len(names) == 0 || slices.Contains(names, g.name) {
			found, unread := g.targets()
			targets, err = append(targets, found...), errors.Join(err, unread)
		}
	}
	return targets, err
}
