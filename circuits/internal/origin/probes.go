package origin

import (
	"encoding/json"
	"fmt"

	"github.com/tickproof/tickproof/circuits/internal/search"
	"github.com/tickproof/tickproof/world"
)

// Probes run whenever a circuit is loaded, so they are kept to a few milliseconds.
const (
	mostProbes  = 24
	mostTicks   = 8192    // of all the probes
	fieldTicks  = 1 << 20 // the fields that they read
	probeRounds = 4       // the fewest that the ticks are shared among
)

// A Probe is a round of seeded input, with a checksum of its states. It uses no bot, since those may change.
type Probe struct {
	Setup     json.RawMessage `json:"setup"`
	SetupHash string          `json:"setupHash"`
	Players   int             `json:"players"`
	Seed      uint32          `json:"seed"`
	Ticks     int             `json:"ticks"`
	Sum       string          `json:"sum"`
}

// Probes plays a few rounds on a game's setups.
func Probes(game world.Definition) (probes []Probe, err error) {
	d, err := game.Describe()
	if err != nil {
		return nil, err
	}
	for n, left := 0, mostTicks; n < mostProbes && left > 0; n++ {
		p := Probe{Players: d.Seats - n%(d.Seats-d.MinPlayers+1), Seed: uint32(n), Ticks: min(left, mostTicks/probeRounds)}
		if p.Setup, err = game.Setup(n); err != nil {
			return nil, err
		}
		if m := p.boot(game); m != nil {
			p.SetupHash = setupHash(m)
			p.Ticks, p.Sum = p.play(d, m)
			probes, left = append(probes, p), left-p.Ticks
		}
	}
	return probes, nil
}

// holds is also true of a probe whose setup is no longer legal, or names a preset that has changed. The circuit depends on neither.
func (p Probe) holds(game world.Definition) bool {
	m := p.boot(game)
	d, err := game.Describe()
	if err != nil || m == nil || setupHash(m) != p.SetupHash {
		return true
	}
	_, sum := p.play(d, m)
	return sum == p.Sum
}

func setupHash(m world.Machine) string { return m.SetupHash().String()[:hashDigits] }

// boot returns nil if the round cannot start.
func (p Probe) boot(game world.Definition) (m world.Machine) {
	_ = search.Catch(func() (err error) { // check reports it
		m, err = game.Boot(p.Setup, p.Players, p.Seed)
		return err
	})
	return m
}

func (p Probe) play(d *world.Description, m world.Machine) (ticks int, checksum string) {
	var players []search.Player
	for seat := range p.Players {
		style := [...]search.Style{search.Held, search.Uniform, search.Held, search.Extreme}[p.Seed%4]
		players = append(players, search.NewPlayer(style, m, seat, d.Input, uint64(p.Seed)<<8|uint64(seat)))
	}
	var sum uint64
	add := func() {
		for _, value := range m.Values() {
			sum = (sum ^ sum>>29 ^ uint64(value)) * 0x9E3779B97F4A7C15
		}
	}
	every := 1 + mostTicks*len(d.Fields)/fieldTicks
	_ = search.Catch(func() error { // a panic ends the probe, at the same tick each time
		for ticks < p.Ticks && !m.Round().Over {
			if ticks%every == 0 {
				add()
			}
			row, _ := search.NextRow(d, players) // only a bot can fail
			ticks++
			m.Step(row)
		}
		return nil
	})
	add()
	return ticks, fmt.Sprintf("%016x", sum)
}
