package store

import (
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/fold"
	"github.com/tickproof/tickproof/indexer/internal/sqldb"
)

const totalsColumns = "games, joining, playing, decided, forfeited, abandoned, players, rounds, ticks, turns, l2_gas"

// saveTally adds the tally to the tables of sums, and starts a new one.
func (w *writer) saveTally() error {
	if err := w.savePlayers(); err != nil {
		return err
	}
	totals := adding("totals", "game_id", totalsColumns)
	for game, t := range w.tally.Totals {
		m := t.Matches
		totals.Add(game, t.Games, m[deploy.Joining], m[deploy.Playing], m[deploy.Decided], m[deploy.Forfeited], m[deploy.Abandoned],
			t.Players, t.Rounds, t.Ticks, t.Turns, t.Gas)
	}
	activity := adding("activity", "game_id, seconds, time", "matches, rounds, settle_seconds, l2_gas, turns, turn_gas")
	for b, a := range w.tally.Activity {
		if *a != (fold.Activity{}) {
			activity.Add(b.Game, b.Seconds, b.Time, a.Matches, a.Rounds, a.SettleSeconds, a.Gas, a.Turns, a.TurnGas)
		}
	}
	if err := w.tx.Insert(totals, activity); err != nil {
		return err
	}
	for b, a := range w.tally.Activity {
		if a.Matches < 0 || a.Rounds < 0 || a.Turns < 0 {
			_, err := w.tx.Exec("DELETE FROM activity WHERE game_id = ? AND seconds = ? AND time = ? AND matches = 0 AND rounds = 0 AND turns = 0",
				b.Game, b.Seconds, b.Time)
			if err != nil {
				return err
			}
		}
	}
	w.tally = fold.NewTally()
	return nil
}

func (w *writer) savePlayers() error {
	const (
		add   = "UPDATE players SET joins = joins + ?, matches = matches + ?, won = won + ?, lost = lost + ?, drawn = drawn + ?, abandoned = abandoned + ?, rounds_won = rounds_won + ?"
		seen  = ", last_event = ?, last_seen = ?, account = coalesce(?, account)"
		where = " WHERE game_id = ? AND player = ?"
	)
	newcomers := sqldb.NewRows("players (joins, matches, won, lost, drawn, abandoned, rounds_won, last_event, last_seen, account, game_id, player)", "")
	for player, r := range w.tally.Players {
		if *r == (fold.Record{}) {
			continue
		}
		query, args := add+where, append(make([]any, 0, 12), r.Joins, r.Matches, r.Won, r.Lost, r.Drawn, r.Abandoned, r.RoundsWon)
		if r.LastEvent != 0 {
			query, args = add+seen+where, append(args, r.LastEvent, r.LastSeen, feltOrNull(r.Account))
		}
		args = append(args, player.Game, player.Key.String())
		known, err := w.tx.Exec(query, args...)
		if err != nil {
			return err
		}
		if known == 0 && r.LastEvent != 0 {
			newcomers.Add(args...)
			w.tally.Of(player.Game).Players++
		}
	}
	return w.tx.Insert(newcomers)
}
