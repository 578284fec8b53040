package store

import (
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/fold"
	"github.com/tickproof/tickproof/indexer/internal/sqldb"
	"github.com/tickproof/tickproof/world"
)

// playTables are the rows that only a game on chain has.
type playTables struct {
	stateFields, inputFields, plays, turns, inputs, states *sqldb.Rows
}

func newPlayTables() playTables {
	return playTables{
		stateFields: sqldb.NewRows("state_fields (game_id, field, entity, component, name, type, path)", ""),
		inputFields: sqldb.NewRows("input_fields (game_id, field, name, type)", ""),
		turns:       sqldb.NewRows("turns (instance_id, round, tick, time, l2_gas, transaction_id, event)", ""),
		inputs:      sqldb.NewRows("inputs (instance_id, round, tick, seat, missing, input, time, transaction_id, event)", ""),
		states:      sqldb.NewRows("state_values (instance_id, round, ticks, field, value, was, event)", ""),
		plays:       replacing("plays", "instance_id, round", "began, ", "turns, due, waiting, l2_gas"),
	}
}

func (t playTables) addLayout(game int64, d *world.Description) {
	for i, f := range d.Fields {
		if f.Role != world.RoleInput {
			t.stateFields.Add(game, i, int64(f.Entity), f.Component, fold.FieldName(f), f.Type, f.Path)
		}
	}
	for i, f := range d.Input {
		t.inputFields.Add(game, i, f.Path, f.Type)
	}
}

func (t playTables) addPlay(m *fold.Match, number int, round fold.Round) {
	t.plays.Add(m.ID, number, round.Began, round.Turns, orNull(round.Due), jsonList(m.Waiting(round.Play)), round.Gas.Total)
}

// addValues keeps only the fields that differ from what they were. That is nil as a round begins.
func (a *applier) addValues(m *fold.Match, c deploy.Changed, before []int64) {
	for i, value := range c.Values {
		if before == nil {
			a.states.Add(m.ID, c.Round, c.Ticks, c.Field+i, value, nil, a.Events)
		} else if value != before[i] {
			a.states.Add(m.ID, c.Round, c.Ticks, c.Field+i, value, before[i], a.Events)
		}
	}
}

func (a *applier) addInput(m *fold.Match, c deploy.Submitted, e deploy.Event) {
	a.inputs.Add(m.ID, c.Round, c.Tick, c.Seat, c.Missing, jsonList(c.Values), e.Time, a.charge(e.Transaction, m.GameID), a.Events)
}

func (a *applier) addTurn(m *fold.Match, c deploy.Stepped, e deploy.Event) {
	a.turns.Add(m.ID, c.Round, c.Tick, e.Time, m.Rounds[c.Round].LastGas, a.charge(e.Transaction, m.GameID), a.Events)
}

func (u undoer) play(id int64) error {
	const undone = " WHERE instance_id = ? AND event > ?"
	if err := u.delete([]any{id, u.keep}, "turns"+undone, "inputs"+undone, "state_values"+undone); err != nil {
		return err
	}
	return u.delete([]any{id}, "plays WHERE instance_id = ?")
}
