package store

import (
	"context"
	"slices"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/sqldb"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// Turns implements [model.Reader].
func (s *Store) Turns(ctx context.Context, instance terms.Felt, round int, page model.Paging) (model.Page[model.Turn], error) {
	return list(ctx, s, "u", page, []int64{top}, func(tx *sqldb.Tx, p *pager[model.Turn]) error {
		return fillTurns(tx, instance, round, p)
	})
}

// Turn implements [model.Reader].
func (s *Store) Turn(ctx context.Context, instance terms.Felt, round, tick int) (model.Turn, error) {
	return read(ctx, s, func(tx *sqldb.Tx) (model.Turn, error) {
		p := &pager[model.Turn]{limit: 1, after: []int64{int64(tick) + 1}}
		if err := fillTurns(tx, instance, round, p); err != nil || len(p.Items) == 0 || p.Items[0].Tick != tick {
			return model.Turn{}, need(false, err, "turn %d of round %d of match %v", tick, round, instance)
		}
		return p.Items[0], nil
	})
}

// A turnSpan is a page of turns, whose ticks count down.
type turnSpan struct {
	instance
	round int
	turns []model.Turn
}

func (s turnSpan) at(tick int) *model.Turn { return &s.turns[s.turns[0].Tick-tick] }

// args are for a query of the turns' rows, whose ticks may count from 1.
func (s turnSpan) args(from int) []any {
	return []any{s.id, s.round, s.turns[len(s.turns)-1].Tick + from, s.turns[0].Tick + from}
}

func fillTurns(tx *sqldb.Tx, instance terms.Felt, round int, p *pager[model.Turn]) error {
	i, err := findInstance(tx, instance)
	if err != nil {
		return err
	}
	// A turn that has not run is there while it is awaited, and for good if it has an input.
	var count int64
	found, err := tx.Get(`SELECT coalesce(p.turns, 0) + CASE WHEN p.due IS NOT NULL
		OR EXISTS (SELECT 1 FROM inputs i WHERE i.instance_id = p.instance_id AND i.round = p.round AND i.tick = p.turns) THEN 1 ELSE 0 END
		FROM rounds r LEFT JOIN plays p ON p.instance_id = r.instance_id AND p.round = r.round
		WHERE r.instance_id = ? AND r.round = ?`, []any{i.id, round}, &count)
	if !found {
		return need(found, err, "round %d of match %v", round, instance)
	}
	for tick := min(count, max(p.after[0], 0)) - 1; tick >= 0; tick-- {
		if !p.add(model.Turn{Tick: int(tick), Inputs: []model.Input{}}, tick) {
			break
		}
	}
	if len(p.Items) == 0 {
		return nil
	}
	span := turnSpan{i, round, p.Items}
	for _, fill := range []func(*sqldb.Tx) error{span.fillInputs, span.fillSteps, span.fillChanges} {
		if err := fill(tx); err != nil {
			return err
		}
	}
	return nil
}

func (s turnSpan) fillInputs(tx *sqldb.Tx) error {
	var f model.Field
	var fields []model.Field
	err := tx.Each("SELECT name, type FROM input_fields WHERE game_id = ? ORDER BY field", []any{s.game}, []any{&f.Name, &f.Type}, func() error {
		fields = append(fields, f)
		return nil
	})
	if err != nil {
		return err
	}
	var tick int
	var input model.Input
	var values []int64
	return tx.Each(`SELECT i.tick, i.seat, i.missing, i.input, i.time, t.hash FROM inputs i LEFT JOIN transactions t ON t.id = i.transaction_id
		WHERE i.instance_id = ? AND i.round = ? AND i.tick BETWEEN ? AND ? ORDER BY i.tick, i.seat`, s.args(0),
		[]any{&tick, &input.Seat, &input.Missing, asJSON{&values}, &input.Time, asText{&input.Transaction}}, func() error {
			input.Fields = slices.Clone(fields)
			for n := range min(len(fields), len(values)) {
				input.Fields[n].Value = values[n]
			}
			s.at(tick).Inputs = append(s.at(tick).Inputs, input)
			return nil
		})
}

func (s turnSpan) fillSteps(tx *sqldb.Tx) error {
	var tick int
	step := model.Step{Changes: []model.Component{}}
	t := &step.Transaction
	return tx.Each(`SELECT s.tick, s.time, s.l2_gas, t.hash, coalesce(t.block, 0), coalesce(t.l2_gas, 0)
		FROM turns s LEFT JOIN transactions t ON t.id = s.transaction_id WHERE s.instance_id = ? AND s.round = ? AND s.tick BETWEEN ? AND ?`, s.args(0),
		[]any{&tick, &step.Time, &step.L2Gas, asText{&t.Hash}, &t.Block, &t.L2Gas}, func() error {
			s.at(tick).Step = new(step)
			return nil
		})
}

func (s turnSpan) fillChanges(tx *sqldb.Tx) error {
	var f model.Field
	c := model.Component{Round: s.round}
	return tx.Each(`SELECT v.ticks, f.entity, f.component, f.name, f.type, v.value, v.was FROM state_values v CROSS JOIN state_fields f
		WHERE v.instance_id = ? AND v.round = ? AND v.ticks BETWEEN ? AND ? AND f.game_id = ? AND f.field = v.field ORDER BY v.ticks, v.field`,
		append(s.args(1), s.game), []any{&c.Ticks, &c.Entity, &c.Name, &f.Name, &f.Type, &f.Value, &f.Was}, func() error {
			if step := s.at(c.Ticks - 1).Step; step != nil { // or else only a part of its transaction is stored so far
				step.Changes = addField(step.Changes, c, f)
			}
			return nil
		})
}

// addField adds a field to the last of the components, or to a new one.
func addField(components []model.Component, c model.Component, f model.Field) []model.Component {
	if n := len(components); n == 0 || components[n-1].Entity != c.Entity || components[n-1].Name != c.Name {
		components = append(components, c)
	}
	last := &components[len(components)-1]
	last.Fields, last.Ticks = append(last.Fields, f), max(last.Ticks, c.Ticks)
	return components
}

// fillState gives entities on chain their components, as the last turn that has wholly run left them.
func fillState(tx *sqldb.Tx, i instance, entities map[world.ID]*model.Entity, first, last world.ID) error {
	var c model.Component
	var turns int
	if begun, err := tx.Get("SELECT round, turns FROM plays WHERE instance_id = ? ORDER BY round DESC LIMIT 1", []any{i.id}, &c.Round, &turns); !begun {
		return err
	}
	var f model.Field
	return tx.Each(`SELECT v.ticks, f.entity, f.component, f.name, f.type, v.value FROM state_fields f CROSS JOIN state_values v
		WHERE f.game_id = ? AND f.entity BETWEEN ? AND ? AND v.instance_id = ? AND v.round = ? AND v.field = f.field
		AND v.ticks = (SELECT max(l.ticks) FROM state_values l WHERE l.instance_id = ? AND l.round = ? AND l.field = f.field AND l.ticks <= ?)
		ORDER BY f.field`, []any{i.game, int64(first), int64(last), i.id, c.Round, i.id, c.Round, turns},
		[]any{&c.Ticks, &c.Entity, &c.Name, &f.Name, &f.Type, &f.Value}, func() error {
			if entity := entities[c.Entity]; entity != nil {
				entity.Components = addField(entity.Components, c, f)
			}
			return nil
		})
}

// Changes returns the events of a round on chain, as [deploy.Transcribe] takes them.
func (s *Store) Changes(ctx context.Context, instance terms.Felt, round int) ([]deploy.Change, error) {
	return read(ctx, s, func(tx *sqldb.Tx) (changes []deploy.Change, err error) {
		i, err := findInstance(tx, instance)
		if err != nil {
			return nil, err
		}
		var number int64
		var kind, text string
		err = tx.Each(`SELECT number, kind, change FROM events WHERE instance_id = ? AND round = ?
			AND kind IN ('changed', 'began', 'submitted', 'stepped') ORDER BY number`, []any{i.id, round}, []any{&number, &kind, &text}, func() error {
			change, err := decodeChange(kind, text)
			changes = append(changes, change)
			return damaged(number, err)
		})
		return changes, err
	})
}
