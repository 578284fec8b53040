package winner

import "github.com/tickproof/tickproof/world"

type Lottery struct{ Winner world.ID }

func Wrong(r *world.Round) {
	r.Over, r.Winner = true, 0
	*r = world.Round{Winner: 1}
}

func Right(r *world.Round, l *Lottery, scores []int) {
	r.Winner = world.Seat(1)
	r.Winner = world.None
	r.Tick, l.Winner, scores[0] = 1, 1, 1
}
