package store

import (
	"strings"

	"github.com/tickproof/tickproof/indexer/internal/fold"
	"github.com/tickproof/tickproof/indexer/internal/sqldb"
)

// tables are the rows that wait to be written.
type tables struct {
	events, unreadable, transactions, games, fields       *sqldb.Rows
	instances, seats, spawns, rounds, settlements, values *sqldb.Rows
	playTables
}

func newTables() tables {
	return tables{
		playTables: newPlayTables(),

		events:       sqldb.NewRows("events (number, cursor, time, kind, instance_id, round, transaction_id, change)", ""),
		unreadable:   sqldb.NewRows("unreadable (number, problem, event)", ""),
		transactions: sqldb.NewRows("transactions (id, hash, block, l2_gas, game_id)", ""),
		games:        sqldb.NewRows("games (id, address, name, on_chain, verifying_key, development, registered)", ""),
		fields:       sqldb.NewRows("fields (game_id, field, entity, component, name, type, path)", ""),
		spawns:       sqldb.NewRows("spawns (instance_id, first_entity, entities, kind, players, event)", ""),
		settlements:  sqldb.NewRows("settlements (instance_id, round, time, seconds, winner, ticks, chunks, l2_gas)", ""),
		values:       sqldb.NewRows("field_values (instance_id, round, field, value, event)", ""),

		instances: replacing("instances", "id", "instance, game_id, round_limit, opened, ", "status, winner, rounds, ended, deadline, l2_gas"),
		seats:     replacing("seats", "instance_id, seat", "player, account, ", "joined, joined_event, wins, forfeited"),
		rounds:    replacing("rounds", "instance_id, round", "started, ", "posted, seed, transcript, signers, referee_signed"),
	}
}

func (t tables) all() []*sqldb.Rows {
	return []*sqldb.Rows{
		t.events, t.unreadable, t.transactions, t.games, t.fields, t.instances, t.seats, t.spawns, t.rounds, t.settlements, t.values,
		t.stateFields, t.inputFields, t.plays, t.turns, t.inputs, t.states,
	}
}

// replacing returns rows that replace the changing columns of any that have their key.
func replacing(table, key, fixed, changing string) *sqldb.Rows {
	return upsert(table, key, fixed, changing, func(column string) string { return "excluded." + column })
}

// adding returns rows that add to any that have their key.
func adding(table, key, sums string) *sqldb.Rows {
	return upsert(table, key, "", sums, func(column string) string { return table + "." + column + " + excluded." + column })
}

func upsert(table, key, fixed, changing string, value func(column string) string) *sqldb.Rows {
	sets := strings.Split(changing, ", ")
	for i, column := range sets {
		sets[i] = column + " = " + value(column)
	}
	return sqldb.NewRows(table+" ("+key+", "+fixed+changing+")", "ON CONFLICT ("+key+") DO UPDATE SET "+strings.Join(sets, ", "))
}

// addMatch adds the rows in which a match differs from what it was. That is nil if it has no rows.
func (t tables) addMatch(before, m *fold.Match) {
	if before == nil {
		before = &fold.Match{}
	}
	t.instances.Add(m.ID, m.Instance.String(), m.GameID, m.Limit, m.Opened,
		string(m.Status), seatOrNull(m.Winner), m.Settled, orNull(m.Ended), orNull(m.Deadline), m.Gas.Total)
	for i, seat := range m.Seats {
		if i < len(before.Seats) && seat == before.Seats[i] {
			continue
		}
		var joined any
		if seat.JoinedEvent != 0 {
			joined = seat.Joined
		}
		t.seats.Add(m.ID, i, seat.Key.String(), feltOrNull(seat.Account), joined, orNull(seat.JoinedEvent), seat.Wins, seat.Forfeited)
	}
	for i, round := range m.Rounds {
		if i >= len(before.Rounds) || round != before.Rounds[i] {
			t.addRound(m, i, round)
		}
	}
}

func (t tables) addRound(m *fold.Match, number int, round fold.Round) {
	switch p := round.Posting; {
	case p != nil:
		t.rounds.Add(m.ID, number, round.Started, orNull(round.Posted), int64(p.Seed), p.Transcript.String(), jsonList(p.Signers.Seats), p.Signers.Referee)
	case round.Begun:
		t.rounds.Add(m.ID, number, round.Started, nil, int64(round.Seed), nil, nil, nil)
		t.addPlay(m, number, round)
	default:
		t.rounds.Add(m.ID, number, round.Started, nil, nil, nil, nil, nil)
	}
	if r := round.Result; r != nil {
		t.settlements.Add(m.ID, number, r.Time, round.Seconds(), seatOrNull(r.Winner), r.Ticks, r.Chunks, round.Gas.Total)
	}
}
