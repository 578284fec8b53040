package duel

import "github.com/tickproof/tickproof/systems"

// pickups returns the pickups in play.
func pickups(s *State) []Pickup {
	if s.Stage.Cleared {
		return nil
	}
	return s.Pickups[:]
}

type object = map[string]any

// trace returns the state under the names that Chickenz gives it.
func trace(s *State) any {
	var score, buttons []int32
	players, crates, shots := []object{}, []object{}, []object{}
	for _, p := range s.Players {
		last := p.LastButtons
		score = append(score, p.Score.Points)
		buttons = append(buttons, mask(last.Left, last.Right, last.Jump, last.Shoot))
		players = append(players, tracePlayer(p))
	}
	for _, k := range pickups(s) {
		crates = append(crates, object{"weapon": k.Model, "respawnTimer": k.Wait})
	}
	for i := range s.Shots.Len() {
		b := s.Shots.At(i)
		shots = append(shots, object{
			"id": b.Serial, "ownerId": b.Owner - 1, "weapon": b.Model, "lifetime": b.Left,
			"x": b.Position.X, "y": b.Position.Y, "vx": b.Velocity.X, "vy": b.Velocity.Y,
		})
	}
	return object{
		"tick": s.Round.Tick, "matchOver": s.Round.Over, "winner": s.Round.Winner - 1,
		"rngState": s.Rand.State, "nextProjId": s.Arsenal.Fired, "deathLingerTimer": s.Clock.Lingering,
		"arenaLeft": s.Zone.Inset, "arenaRight": s.Terrain.Width - s.Zone.Inset,
		"score": score, "prevButtons": buttons,
		"players": players, "weaponPickups": crates, "projectiles": shots,
	}
}

func tracePlayer(p Player) object {
	weapon := p.Model
	if p.Ammo == 0 {
		weapon = -1
	}
	return object{
		"x": p.Position.X, "y": p.Position.Y, "vx": p.Velocity.X, "vy": p.Velocity.Y, "facing": p.Dir,
		"health": p.Health.Points, "lives": p.Lives.Left, "respawnTimer": p.Grace,
		"stateFlags": mask(systems.Alive(p.Health), p.Invincible),
		"weapon":     weapon, "ammo": p.Ammo, "shootCooldown": p.Weapon.Cooldown,
		"grounded": p.Grounded, "jumpsLeft": p.Jumps.Left,
		"wallSliding": p.Wall != 0, "wallDir": p.Wall,
		"stompedBy": p.Rider - 1, "stompingOn": p.Mount - 1, "stompCooldown": p.Stomp.Cooldown,
		"stompShakeProgress": p.Shake, "stompLastShakeDir": p.ShakeDir,
		"stompAutoRunDir": p.RunDir, "stompAutoRunTimer": p.RunTimer,
	}
}

func mask(bits ...bool) (m int32) {
	for i, set := range bits {
		if set {
			m |= 1 << i
		}
	}
	return m
}
