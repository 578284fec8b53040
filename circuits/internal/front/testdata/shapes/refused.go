package shapes

import "github.com/tickproof/tickproof/world"

type (
	Bang struct{ Loud bool }
	Bomb struct {
		Fuse
		Bang
	}
	Depot struct {
		Basics
		Bombs world.Pool[Bomb, [2]Bomb]
	}
)

func ignite(b *Bang, f Fuse)             { b.Loud = f.Left == 1 }
func dropLit(bombs *world.Spawner[Bomb]) { bombs.Add(Bomb{Bang: Bang{true}}) }
func countsItself(t *Trail) bool         { t.N++; return true }
func marksItself(m *Mark, _ Input) bool  { m.N = 1; return true }
func countsThroughAHelper(t *Trail) bool { t.add(1); return true }

// Games that pass the safety check, and have no proof.
var (
	HandledInALaterPass = game[Depot](world.Each[Bomb](ignite, burn), world.Each[Bomb](world.On[Bang](vanish)))
	HandledSometimes    = game[Depot](world.Each[Bomb](ignite, world.If(burnt, world.On[Bang](vanish)), burn))
	SpawnedRaised       = game[Depot](dropLit, world.Each[Bomb](world.On[Bang](vanish)))

	WritesAResource  = game[Basics](world.If(countsItself, press))
	WritesAComponent = game[Basics](world.Each[Player](world.If(marksItself, press)))
	WritesInAHelper  = game[Basics](world.If(countsThroughAHelper, press))
)
