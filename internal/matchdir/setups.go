package matchdir

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tickproof/tickproof/internal/record"
	"github.com/tickproof/tickproof/internal/strict"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// Setups are what a setup file holds, each with its defaults written out.
type Setups struct {
	List     []json.RawMessage
	PerRound bool // the file lists rounds, and is not one setup for them all
}

// ReadSetups reads a setup file for a match of so many players. Its errors name the file.
func ReadSetups(path string, game world.Definition, players int) (Setups, error) {
	data, err := record.Load(path)
	if err != nil {
		return Setups{}, err
	}
	setups, err := parseSetups(data, game, players)
	return setups, strict.At(path, err)
}

func parseSetups(data []byte, game world.Definition, players int) (s Setups, err error) {
	members, err := strict.Members(data)
	if err != nil {
		return Setups{}, fmt.Errorf(`%w; a setup file is one setup, or {"rounds": [SETUP, ...]}`, err)
	}
	if members, err = checkHead(members, game); err != nil {
		return Setups{}, err
	}
	s.List = []json.RawMessage{record.Object(members)}
	if rounds, rest := record.Take(members, "rounds"); rounds != nil && rounds[0] == '[' {
		s = Setups{PerRound: true}
		if err := json.Unmarshal(rounds, &s.List); err != nil {
			return Setups{}, err
		}
		if len(rest) > 0 {
			return Setups{}, fmt.Errorf(`the key %.40q stands beside "rounds"; put it in each round's setup`, rest[0].Key)
		}
		if len(s.List) < 1 || len(s.List) > terms.MaxRounds {
			return Setups{}, fmt.Errorf("rounds: there are %d; want 1 to %d", len(s.List), terms.MaxRounds)
		}
	}
	for i, setup := range s.List {
		s.List[i], err = complete(setup, game, players)
		if err != nil && s.PerRound {
			err = fmt.Errorf("rounds[%d]: %w", i, err)
		}
		if err != nil {
			return Setups{}, err
		}
	}
	return s, nil
}

// checkHead checks "format" and "game", which may be left out, and returns the other members.
func checkHead(members []strict.Member, game world.Definition) ([]strict.Member, error) {
	format, members := record.Take(members, "format")
	if format != nil {
		if err := record.CheckFormat(format); err != nil {
			return nil, err
		}
	}
	description, err := game.Describe()
	named, members := record.Take(members, "game")
	if err != nil || named == nil {
		return members, err
	}
	name, err := strict.NewReader(named).Text()
	if err == nil && !strings.EqualFold(name, description.Name) {
		err = fmt.Errorf("it is for %.40q, but the match is of %s; give --game", name, description.Name)
	}
	return members, strict.At("game", err)
}

func complete(setup json.RawMessage, game world.Definition, players int) (json.RawMessage, error) {
	if setup[0] != '{' {
		return nil, errors.New("want a setup, which is an object")
	}
	machine, err := game.Boot(setup, players, 0)
	if err != nil {
		return nil, err
	}
	return machine.Setup(), nil
}
