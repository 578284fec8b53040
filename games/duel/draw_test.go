package duel

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	c "github.com/tickproof/tickproof/components"
	"github.com/tickproof/tickproof/world"
)

// named returns the path that each inspectable figure stands for, by its name.
func named(s *State) map[string]string {
	paths := map[string]string{}
	for _, f := range draw(s).Figures {
		if f.Name != "" {
			paths[f.Name] = f.Of
		}
	}
	return paths
}

func texts(s *State) (all []string) {
	for _, f := range draw(s).Figures {
		for _, shape := range f.Shapes {
			if shape.Text != "" {
				all = append(all, shape.Text)
			}
		}
	}
	return all
}

func TestAShotKeepsItsNameWhenAnOlderOneGoes(t *testing.T) {
	d := newBout(t, standard)
	d.Shots.Add(Shot{Bullet: c.Bullet{Serial: 6, Model: pistol}})
	d.Shots.Add(Shot{Bullet: c.Bullet{Serial: 7, Model: rocket}})
	require.Equal(t, "Shots[1]", named(d.State)["Rocket 7"])
	d.Shots.Remove(0)
	require.Equal(t, "Shots[0]", named(d.State)["Rocket 7"])
	require.NotContains(t, named(d.State), "Bullet 6")
}

func TestTheDisplayTellsTheRound(t *testing.T) {
	d := newBout(t, standard)
	d.a.Weapon, d.b.Health.Points = c.Weapon{Model: sniper, Ammo: 2}, 37
	require.Equal(t, []string{"Player 0", "Sniper ×2", "1", "100", "Player 1", "Unarmed", "1", "37", "0:30"}, texts(d.State))
	d.Round.Tick = standard.SuddenDeath
	require.Subset(t, texts(d.State), []string{"0:10", "SUDDEN DEATH"})
	d.Round.Over, d.Round.Winner = true, world.Seat(1)
	require.Contains(t, texts(d.State), "Player 1 wins")
}

func TestWhatMattersInPlayLooksDifferent(t *testing.T) {
	changes := map[string]func(d bout){
		"nothing":    func(bout) {},
		"facing":     func(d bout) { d.a.Dir = -1 },
		"hurt":       func(d bout) { d.a.Health.Points = 50 },
		"dead":       func(d bout) { d.a.Health.Points = 0 },
		"invincible": func(d bout) { d.a.Invincible = true },
		"stomped":    func(d bout) { d.a.Rider = world.Seat(1) },
		"aiming":     func(d bout) { d.a.Ammo, d.a.AimY = 1, -1 },
		"taken":      func(d bout) { d.Pickups[0].Wait = 9 },
		"cleared":    func(d bout) { d.Stage.Cleared = true },
		"zone":       func(d bout) { d.Zone.Inset = 100 * px },
	}
	for model := range arsenal.Count {
		changes[fmt.Sprint("weapon ", model)] = func(d bout) { d.a.Weapon = c.Weapon{Model: model, Ammo: 1} }
		changes[fmt.Sprint("shot ", model)] = func(d bout) { d.plant(0, model, 9) }
	}
	seen := map[string]string{}
	for name, change := range changes {
		d := newBout(t, standard)
		change(d)
		look := ""
		for _, f := range draw(d.State).Figures {
			if f.Pin == "" {
				look += fmt.Sprint(f.X, f.Y, f.Aim, f.Shapes)
			}
		}
		require.Empty(t, seen[look], "it looks like %q", name)
		seen[look] = name
	}
}

func TestAnyLegalSetupIsDrawn(t *testing.T) {
	for seed := range uint64(40) {
		setup, err := Game.RandomSetup(seed)
		require.NoError(t, err)
		m, err := Game.Boot(setup, 2, 1)
		require.NoError(t, err)
		scene, _ := m.Scene()
		require.GreaterOrEqual(t, min(scene.View.W, scene.View.H), int32(64*px))
	}
}
