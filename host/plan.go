package host

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/host/internal/room"
	"github.com/tickproof/tickproof/internal/guard"
	"github.com/tickproof/tickproof/terms"
)

// In seconds.
const (
	defaultTimeout = 15
	minTimeout     = 2 // two ticks of the slowest game
	defaultJoin    = 600

	// Players refuse terms outside these. Half of their limit to joining leaves room for a clock that is wrong.
	minPeriod = int64(protocol.MinPeriod / time.Second)
	maxPeriod = int64(protocol.MaxPeriod / time.Second)
	maxJoin   = int64(protocol.MaxJoin / time.Second / 2)
)

// plan checks a spec and fills in its defaults, so that a room cannot fail for it once its players have come.
func (h *Host) plan(spec RoomSpec) (game room.Game, plan room.Plan, err error) {
	if game, err = h.game(spec.Game); err != nil {
		return game, plan, err
	}
	d, usual := game.Description, terms.DefaultDeadlines(0)
	players := cmp.Or(spec.Players, len(spec.Keys), min(d.Seats, protocol.MaxSeats))
	plan.Periods = terms.Deadlines{
		JoinBy: cmp.Or(spec.Deadlines.Join, defaultJoin), Play: cmp.Or(spec.Deadlines.Play, usual.Play),
		Prove: cmp.Or(spec.Deadlines.Prove, usual.Prove), Secret: cmp.Or(spec.Deadlines.Secret, usual.Secret),
	}
	timeout := cmp.Or(spec.Timeout, defaultTimeout)
	if err := cmp.Or(
		within("players", players, max(d.MinPlayers, protocol.MinSeats), min(d.Seats, protocol.MaxSeats)),
		within("the number of keys", len(spec.Keys), 0, players),
		within("rounds", spec.Rounds, 0, terms.MaxRounds), within("the number of setups", len(spec.Setups), 0, terms.MaxRounds),
		within("delay", spec.Delay, 0, protocol.MaxDelay), within("rate", spec.Rate, 0, protocol.MaxRate), within("timeout", timeout, minTimeout, protocol.MaxTimeoutMS/1000),
		within("deadlines: join", plan.Periods.JoinBy, minPeriod, maxJoin), within("deadlines: play", plan.Periods.Play, minPeriod, maxPeriod),
		within("deadlines: prove", plan.Periods.Prove, minPeriod, maxPeriod), within("deadlines: secret", plan.Periods.Secret, minPeriod, maxPeriod),
	); err != nil {
		return game, plan, err
	}
	plan.Accounts = spec.Accounts
	plan.Settings = protocol.Settings{Seats: players, Lockstep: spec.Lockstep, Delay: spec.Delay, Rate: spec.Rate, TimeoutMS: 1000 * timeout}
	if spec.Referee == nil || *spec.Referee {
		plan.Referee = h.options.Referee.Public()
	}
	if spec.Referee != nil && *spec.Referee && plan.Referee.IsZero() {
		return game, plan, errors.New("referee: the host has no referee's key")
	}
	if !plan.Referee.IsZero() && int64(2*timeout) > plan.Periods.Play {
		return game, plan, fmt.Errorf("timeout: with %d seconds, a loser could stay away until the match is abandoned; give at most half of deadlines: play, which is %d",
			timeout, plan.Periods.Play)
	}
	if plan.Seats, err = seats(players, spec.Keys, game, plan.Referee); err != nil {
		return game, plan, err
	}
	err = guard.Call(func() (err error) {
		plan.Setups, err = setups(game, players, spec)
		return err
	})
	return game, plan, err
}

func within[N int | int64](name string, n, low, high N) error {
	if n < low || n > high {
		return fmt.Errorf("%s: %d is outside %d..%d", name, n, low, high)
	}
	return nil
}

func (h *Host) game(name string) (room.Game, error) {
	if name == "" && len(h.games) == 1 {
		return h.games[0], nil
	}
	if i := find(h.games, name); i >= 0 {
		return h.games[i], nil
	}
	var names []string
	for _, g := range h.games {
		names = append(names, g.Description.Name)
	}
	return room.Game{}, fmt.Errorf("game: %.40q is not one of the host's; give %s", name, strings.Join(names, " or "))
}

// seats checks the keys as terms would, with a stand-in for each that is not yet known.
func seats(players int, keys []terms.PublicKey, game room.Game, referee terms.PublicKey) ([]terms.Seat, error) {
	seats := make([]terms.Seat, players)
	for i, key := range keys {
		seats[i].Key = key
	}
	trial := terms.Terms{Game: game.Address, Seats: slices.Clone(seats), Referee: referee, Starts: make([]terms.Hash, 1), Deadlines: terms.DefaultDeadlines(0)}
	for i, seat := range seats {
		if seat.Key.IsZero() {
			trial.Seats[i].Key = terms.NewPrivateKey().Public()
		}
	}
	if err := trial.Validate(); err != nil {
		return nil, fmt.Errorf("keys: %w", err)
	}
	return seats, nil
}

// setups returns each round's, with its defaults written out.
func setups(game room.Game, players int, spec RoomSpec) (list []json.RawMessage, err error) {
	given, enough := len(spec.Setups), min((game.Description.Wins-1)*players+1, terms.MaxRounds)
	switch rounds := cmp.Or(spec.Rounds, enough); {
	case given == 0:
		if list, err = terms.Setups(game.Rules, rounds); err != nil {
			return nil, err
		}
	case given == 1:
		list = slices.Repeat(spec.Setups, rounds)
	case spec.Rounds != 0 && spec.Rounds != given:
		return nil, fmt.Errorf("setups: there are %d for %d rounds; give one for each round, or one for all", given, spec.Rounds)
	default:
		list = slices.Clone(spec.Setups)
	}
	for round, setup := range list {
		machine, err := game.Rules.Boot(setup, players, 0)
		if err != nil {
			return nil, fmt.Errorf("setups[%d]: %w", round, err)
		}
		list[round] = machine.Setup()
	}
	return list, nil
}
