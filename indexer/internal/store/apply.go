package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/fold"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/terms"
)

// These bound what waits in memory: the rows of each table, and the events' JSON.
const (
	flushRows  = 20_000
	flushBytes = 8 << 20
)

const unreadableKind = "unreadable"

var (
	errNoGame  = errors.New("no such game is registered")
	errNoEvent = errors.New("it is missing")
)

// Apply is [Store.Advance] from wherever the index is, for a caller that is its only writer.
func (s *Store) Apply(ctx context.Context, events []deploy.Event, next deploy.Cursor) error {
	_, err := s.write(ctx, func(w *writer) error { return w.apply(events, next) })
	return err
}

// Advance stores the events that follow a position, and the cursor after them, in one transaction.
// It returns the new position, or [ErrMoved]. An event that cannot be applied is kept, counted and passed.
func (s *Store) Advance(ctx context.Context, from Position, events []deploy.Event, next deploy.Cursor) (Position, error) {
	return s.write(ctx, func(w *writer) error {
		if w.Position != from {
			return ErrMoved
		}
		return w.apply(events, next)
	})
}

// An applier adds events to the end of the index.
type applier struct {
	*writer
	bytes         int        // of JSON since the last flush
	time          int64      // of the last event
	transaction   terms.Felt // the last that is stored
	transactionID int64
}

// A place is where an event took effect.
type place struct {
	game            int64
	instance, round any // nil for a registration
}

func (w *writer) apply(events []deploy.Event, next deploy.Cursor) error {
	last, err := readMark(w.tx, w.Events)
	if err != nil {
		return err
	}
	if continues(last.transaction, events) {
		if _, err := w.tx.Exec("UPDATE events SET cursor = NULL WHERE number = ?", w.Events); err != nil {
			return err
		}
	}
	a := applier{writer: w, time: last.Time}
	if _, err := w.tx.Get("SELECT id, hash FROM transactions ORDER BY id DESC LIMIT 1", nil, &a.transactionID, asText{&a.transaction}); err != nil {
		return err
	}
	for i, e := range events {
		// A transaction stands or falls whole, so its last cursor will do for all its events.
		var cursor any
		if !continues(e.Transaction.Hash, events[i+1:]) {
			cursor = string(e.Cursor)
		}
		if err := a.add(e, cursor); err != nil {
			return err
		}
		if max(w.events.Len(), w.fields.Len(), w.values.Len(), w.stateFields.Len(), w.states.Len()) >= flushRows || a.bytes >= flushBytes {
			a.bytes = 0
			if err := w.flush(); err != nil {
				return err
			}
		}
	}
	w.Cursor = next
	return nil
}

func continues(transaction terms.Felt, rest []deploy.Event) bool {
	return !transaction.IsZero() && len(rest) > 0 && rest[0].Transaction.Hash == transaction
}

func (a *applier) add(e deploy.Event, cursor any) error {
	a.Events++
	if e.Time >= 0 && e.Time <= fold.MaxTime {
		a.time = e.Time
	}
	at, problem, err := a.place(e)
	if err != nil {
		return err
	}
	if problem != nil {
		return a.pass(e, cursor, problem)
	}
	change, err := json.Marshal(e.Change)
	if err != nil {
		return err
	}
	a.bytes += len(change)
	a.events.Add(a.Events, cursor, e.Time, e.Kind(), at.instance, at.round, a.charge(e.Transaction, at.game), string(change))
	a.notify(model.Notice{Type: "change", Kind: e.Kind(), Game: e.Match.Game, Instance: e.Match.Instance, Time: e.Time})
	return nil
}

// pass keeps an event that has no effect.
func (a *applier) pass(e deploy.Event, cursor any, problem error) error {
	whole, err := json.Marshal(e)
	if err != nil { // it nests too deeply for JSON, so only its envelope can be kept
		e.Change = nil
		if whole, err = json.Marshal(e); err != nil {
			return err
		}
	}
	a.Unreadable++
	a.bytes += len(whole)
	a.events.Add(a.Events, cursor, a.time, unreadableKind, nil, nil, nil, nil)
	a.unreadable.Add(a.Events, strings.ToValidUTF8(strings.ReplaceAll(fmt.Sprintf("%.500v", problem), "\x00", "\uFFFD"), "\uFFFD"), string(whole))
	a.notify(model.Notice{Type: "change", Kind: unreadableKind, Time: a.time})
	return nil
}

// charge returns a transaction's id, or nil on the embedded ledger. The game of its first event pays for it.
func (a *applier) charge(t deploy.Transaction, game int64) any {
	if t.Hash.IsZero() {
		return nil
	}
	if t.Hash != a.transaction {
		a.transaction, a.transactionID = t.Hash, a.Events
		a.transactions.Add(a.Events, t.Hash.String(), int64(t.Block), int64(t.L2Gas), game)
		a.tally.AddGas(game, int64(t.L2Gas))
	}
	return a.transactionID
}

// place gives an event its effect. A problem is the event's fault, and an error the database's.
func (a *applier) place(e deploy.Event) (at place, problem, err error) {
	if unreadable, ok := e.Change.(deploy.Unreadable); ok {
		return at, errors.New(unreadable.Reason), nil
	}
	if problem := fold.CheckEnvelope(e); problem != nil {
		return at, problem, nil
	}
	game, err := a.game(e.Match.Game)
	registered, registers := e.Change.(deploy.Registered)
	switch {
	case err != nil:
		return at, nil, err
	case registers && game != nil:
		return at, errors.New("the game is already registered"), nil
	case registers:
		return place{game: a.Events}, a.register(e, registered), nil
	case game == nil:
		return at, errNoGame, nil
	}
	m, err := a.match(e.Match.Instance)
	if err != nil {
		return at, nil, err
	}
	if m == nil {
		return place{game.ID, a.Events, int64(0)}, a.open(game, e), nil
	}
	at = place{game.ID, m.ID, int64(m.Settled)}
	return at, a.change(game, m, e), nil
}

func (a *applier) register(e deploy.Event, r deploy.Registered) error {
	game, fields, problem := fold.NewGame(a.Events, e.Match.Game, r.Game)
	if problem != nil {
		return problem
	}
	a.cache.games[game.Address] = game
	a.games.Add(game.ID, game.Address.String(), r.Description.Name, game.OnChain, r.Key.String(), r.Development, e.Time)
	for i, f := range fields {
		a.fields.Add(game.ID, int64(i), int64(f.Entity), f.Component, f.Name, f.Type, f.Path)
	}
	if game.OnChain {
		a.addLayout(game.ID, r.Description)
	}
	a.tally.AddGame(game.ID, 1)
	return nil
}

func (a *applier) open(game *fold.Game, e deploy.Event) error {
	m, problem := fold.Open(game, a.Events, e)
	if problem == nil {
		a.cache.matches[m.Instance], a.touched[m] = m, nil
	}
	return problem
}

func (a *applier) change(game *fold.Game, m *fold.Match, e deploy.Event) error {
	if _, touched := a.touched[m]; !touched {
		a.touched[m] = m.Snapshot()
	}
	var before []int64
	if c, ok := e.Change.(deploy.Changed); ok {
		before = m.Values(c)
	}
	if problem := m.Apply(game, a.Events, e); problem != nil {
		return problem
	}
	switch c := e.Change.(type) {
	case deploy.Spawned:
		a.spawns.Add(m.ID, int64(c.First), int64(c.Count), c.Kind, c.Players, a.Events)
	case deploy.Joined:
		a.tally.Join(m, m.Seats[c.Seat])
	case deploy.Stored:
		first, _ := game.FirstField(c.Component) // the match has checked it
		var id, event any = m.ID, a.Events
		for i, value := range c.Values {
			a.values.Add(id, int64(c.Round), int64(first+i), value, event)
		}
	case deploy.Changed:
		a.addValues(m, c, before)
	case deploy.Submitted:
		a.addInput(m, c, e)
	case deploy.Stepped:
		a.addTurn(m, c, e)
	}
	return nil
}
