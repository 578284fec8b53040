package store

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/indexer/internal/fold"
	"github.com/tickproof/tickproof/terms"
)

// cacheSize bounds the games, and the matches, by the sum of their sizes. It is some 10,000 duels.
const cacheSize = 100_000

// A cache holds games, and matches that are under way. What it lacks is folded again from the events.
type cache struct {
	at      Position // it is of no use at any other
	games   map[terms.Felt]*fold.Game
	matches map[terms.Felt]*fold.Match
}

func newCache() *cache {
	return &cache{games: map[terms.Felt]*fold.Game{}, matches: map[terms.Felt]*fold.Match{}}
}

func (c *cache) trim() {
	trim(c.games)
	trim(c.matches)
}

// trim drops entries at random, by the order of a map.
func trim[V interface{ Size() int }](entries map[terms.Felt]V) {
	total := 0
	for key, entry := range entries {
		if total += entry.Size(); total > cacheSize && total > entry.Size() {
			delete(entries, key)
		}
	}
}

// game returns nil if none is registered at the address.
func (w *writer) game(address terms.Felt) (*fold.Game, error) {
	if game := w.cache.games[address]; game != nil {
		return game, nil
	}
	var id int64
	var registered deploy.Registered
	found, err := w.tx.Get("SELECT g.id, e.change FROM games g JOIN events e ON e.number = g.id WHERE g.address = ?",
		[]any{address.String()}, &id, asJSON{&registered})
	if !found {
		return nil, err
	}
	game, _, err := fold.NewGame(id, address, registered.Game)
	if err != nil {
		return nil, damaged(id, err)
	}
	w.cache.games[address] = game
	return game, nil
}

// match returns nil if none is open with the instance id.
func (w *writer) match(instance terms.Felt) (*fold.Match, error) {
	if m := w.cache.matches[instance]; m != nil {
		return m, nil
	}
	var id int64
	if found, err := w.tx.Get("SELECT id FROM instances WHERE instance = ?", []any{instance.String()}, &id); !found {
		return nil, err
	}
	m, err := w.refold(id, w.Events)
	if err == nil {
		w.cache.matches[instance] = m
	}
	return m, err
}

// refold returns a stored match as it was after the event of a number, or nil if it was not yet open.
func (w *writer) refold(id, upTo int64) (m *fold.Match, err error) {
	var e deploy.Event
	_, err = w.tx.Get("SELECT g.address, i.instance FROM instances i JOIN games g ON g.id = i.game_id WHERE i.id = ?",
		[]any{id}, asText{&e.Match.Game}, asText{&e.Match.Instance})
	if err != nil {
		return nil, err
	}
	game, err := w.game(e.Match.Game)
	if game == nil {
		return nil, cmp.Or(err, damaged(id, errNoGame))
	}
	var number int64
	var kind, change string
	err = w.tx.Each(`SELECT e.number, e.time, e.kind, e.change, t.hash, coalesce(t.l2_gas, 0)
		FROM events e LEFT JOIN transactions t ON t.id = e.transaction_id
		WHERE e.instance_id = ? AND e.number <= ? ORDER BY e.number`, []any{id, upTo},
		[]any{&number, &e.Time, &kind, &change, asText{&e.Transaction.Hash}, &e.Transaction.L2Gas}, func() (err error) {
			switch e.Change, err = decodeChange(kind, change); {
			case err != nil:
			case m == nil:
				m, err = fold.Open(game, number, e)
			default:
				err = m.Apply(game, number, e)
			}
			e.Transaction = deploy.Transaction{}
			return damaged(number, err)
		})
	if err == nil && m == nil && id <= upTo {
		err = damaged(id, errNoEvent)
	}
	return m, err
}

func decodeChange(kind, change string) (deploy.Change, error) {
	var e deploy.Event
	err := json.Unmarshal(fmt.Appendf(nil, `{"kind":%q,"change":%s}`, kind, change), &e)
	return e.Change, err
}

func damaged(number int64, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("event %d is not as it was stored (%w): index afresh into another database", number, err)
}
