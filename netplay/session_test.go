package netplay_test

import (
	"testing"
	"time"

	"github.com/tickproof/tickproof/games/rink"
)

func TestSmoke(t *testing.T) {
	eachMode(t, func(t *testing.T, p plan) {
		p.spectators = 1
		b := newTable(t, tallyGame(600), p)
		b.finish()
		t.Log(b.Elapsed(), b.members[0].Status().Rollbacks, b.members[0].Status().Members[1], b.members[0].Events())
		p.players, p.network = 8, hostile
		r := newTable(t, worldGame(t, &rink.Game, "", 8), p)
		r.run(3 * time.Second)
		r.isolate(3)
		r.run(3 * time.Second)
		r.Cut = nil
		t.Log(len(r.finish()), r.game.Limit, r.Elapsed(), r.members[0].Status().Rollbacks, r.members[0].Events())
	})
}
