package store

import (
	"context"

	"github.com/tickproof/tickproof/indexer/internal/fold"
	"github.com/tickproof/tickproof/indexer/internal/sqldb"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// Entities implements [model.Reader]. Entity 0 is there only if the game posts a resource, or is on chain.
func (s *Store) Entities(ctx context.Context, instance terms.Felt, kind string, page model.Paging) (model.Page[model.Entity], error) {
	return list(ctx, s, "e", page, []int64{bottom}, func(tx *sqldb.Tx, p *pager[model.Entity]) error {
		return fillEntities(tx, instance, kind, p)
	})
}

// Entity implements [model.Reader].
func (s *Store) Entity(ctx context.Context, instance terms.Felt, id world.ID) (model.Entity, error) {
	return read(ctx, s, func(tx *sqldb.Tx) (model.Entity, error) {
		p := &pager[model.Entity]{limit: 1, after: []int64{int64(id) - 1}}
		if err := fillEntities(tx, instance, "", p); err != nil || len(p.Items) == 0 || p.Items[0].ID != id {
			return model.Entity{}, need(false, err, "entity %d of match %v", id, instance)
		}
		return p.Items[0], nil
	})
}

func fillEntities(tx *sqldb.Tx, instance terms.Felt, kind string, p *pager[model.Entity]) error {
	i, err := findInstance(tx, instance)
	if err != nil {
		return err
	}
	if err := addEntities(tx, i, kind, p); err != nil || len(p.Items) == 0 {
		return err
	}
	byID := map[world.ID]*model.Entity{}
	for n := range p.Items {
		p.Items[n].Components, byID[p.Items[n].ID] = []model.Component{}, &p.Items[n]
	}
	if i.onChain {
		return fillState(tx, i, byID, p.Items[0].ID, world.ID(p.last[0]))
	}
	var w where
	w.and("v.round = ? AND f.entity BETWEEN ? AND ?", i.settled-1, int64(p.Items[0].ID), p.last[0])
	return eachComponent(tx, i, w, func(c model.Component, _ int64) bool {
		if entity := byID[c.Entity]; entity != nil {
			entity.Components = append(entity.Components, c)
		}
		return true
	})
}

// addEntities counts through the spawned arrays, as an entity has no row of its own.
func addEntities(tx *sqldb.Tx, i instance, kind string, p *pager[model.Entity]) error {
	from := p.after[0] + 1
	if from <= 0 && kind == "" {
		resources, err := tx.Get("SELECT 1 FROM fields WHERE game_id = ? AND entity = 0 LIMIT 1", []any{i.game}, new(int))
		if err != nil {
			return err
		}
		if resources || i.onChain {
			p.add(model.Entity{ID: world.None}, 0)
		}
	}
	var first, count int64
	var spawned string
	var players bool
	return tx.Each("SELECT first_entity, entities, kind, players FROM spawns WHERE instance_id = ? ORDER BY first_entity", []any{i.id},
		[]any{&first, &count, &spawned, &players}, func() error {
			for id := max(first, from); id < first+count && (kind == "" || kind == spawned); id++ {
				entity := model.Entity{ID: world.ID(id), Kind: spawned}
				if players {
					entity.Seat = new(int(id - first))
				}
				if !p.add(entity, id) {
					return sqldb.Stop
				}
			}
			return nil
		})
}

// Components implements [model.Reader].
func (s *Store) Components(ctx context.Context, instance terms.Felt, filter model.HistoryFilter, page model.Paging) (model.Page[model.Component], error) {
	return list(ctx, s, "c", page, []int64{bottom, bottom}, func(tx *sqldb.Tx, p *pager[model.Component]) error {
		i, err := findInstance(tx, instance)
		if err != nil || !fold.IsName(filter.Name) {
			return err
		}
		var w where
		w.and("(v.round, v.field) > (?, ?) AND v.round < ?", p.after[0], p.after[1], i.settled)
		if filter.Entity != nil {
			w.and("f.entity = ?", int64(*filter.Entity))
		}
		if filter.Name != "" {
			w.and("f.component = ?", filter.Name)
		}
		if filter.Round != nil {
			w.and("v.round = ?", *filter.Round)
		}
		return eachComponent(tx, i, w, func(c model.Component, lastField int64) bool { return p.add(c, int64(c.Round), lastField) })
	})
}

// eachComponent gathers a match's values into components, in the order of their rounds and fields.
func eachComponent(tx *sqldb.Tx, i instance, w where, visit func(c model.Component, lastField int64) (more bool)) error {
	w.and("v.instance_id = ? AND f.game_id = ? AND f.field = v.field", i.id, i.game)
	var row, c model.Component
	var f model.Field
	var field, last int64
	finish := func() bool {
		whole := c
		c = row
		return whole.Fields == nil || visit(whole, last)
	}
	err := tx.Each("SELECT v.round, v.field, f.entity, f.component, f.name, f.type, v.value FROM field_values v CROSS JOIN fields f"+w.sql+" ORDER BY v.round, v.field",
		w.args, []any{&row.Round, &field, &row.Entity, &row.Name, &f.Name, &f.Type, &f.Value}, func() error {
			if (row.Round != c.Round || row.Entity != c.Entity || row.Name != c.Name) && !finish() {
				return sqldb.Stop
			}
			c.Fields, last = append(c.Fields, f), field
			return nil
		})
	if err == nil {
		finish()
	}
	return err
}
