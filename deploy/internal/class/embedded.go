package class

import (
	"embed"
	"fmt"
	"sync"
)

//go:embed classes
var embedded embed.FS

var game, system, verifier, deployer = builtIn("game"), builtIn("system"), builtIn("verifier"), builtIn("deployer")

// Game returns the class of every game contract.
func Game() (*Class, error) { return game() }

// Deployer returns the class of the contract that deploys games.
func Deployer() (*Class, error) { return deployer() }

// ProvedSystem returns the class that stands for each system of a proved game.
func ProvedSystem() (*Class, error) { return system() }

// Verifier returns the class of the verifier.
func Verifier() (*Class, error) { return verifier() }

func builtIn(name string) func() (*Class, error) {
	return sync.OnceValues(func() (*Class, error) {
		c, err := Read(embedded, "classes/"+name+Extension)
		if err != nil {
			return nil, fmt.Errorf("%w; run `go run ./deploy/internal/class/build %s` in tickproof's checkout", err, name)
		}
		return c, nil
	})
}
