package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tickproof/tickproof/indexer/internal/sqldb"
	"github.com/tickproof/tickproof/indexer/model"
	"github.com/tickproof/tickproof/terms"
)

// ErrOtherTranscript refuses a transcript whose hash is not the settled one.
var ErrOtherTranscript = errors.New("the round was settled with another transcript")

// PutTranscript stores a round's transcript if its hash is the settled one. The caller must have
// checked that the data has that hash. The first to be stored is kept. A round that is not settled is [model.ErrNotFound].
func (s *Store) PutTranscript(ctx context.Context, instance terms.Felt, round int, hash terms.Hash, data []byte) error {
	_, err := s.write(ctx, func(w *writer) error {
		game, settled, err := settledHash(w.tx, instance, round)
		if err != nil {
			return err
		}
		if settled != hash {
			return fmt.Errorf("round %d of match %v: %w, whose hash is %v", round, instance, ErrOtherTranscript, settled)
		}
		added, err := w.tx.Exec("INSERT INTO transcripts (instance, round, hash, data) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
			instance.String(), round, hash.String(), data)
		if added > 0 {
			w.notify(model.Notice{Type: "change", Kind: "transcript", Game: game, Instance: instance, Time: time.Now().Unix()})
		}
		return err
	})
	return err
}

// Transcript returns the one that a round is settled with, or [model.ErrNotFound].
func (s *Store) Transcript(ctx context.Context, instance terms.Felt, round int) ([]byte, error) {
	return read(ctx, s, func(tx *sqldb.Tx) (data []byte, err error) {
		_, hash, err := settledHash(tx, instance, round)
		if err != nil {
			return nil, err
		}
		found, err := tx.Get("SELECT data FROM transcripts WHERE instance = ? AND round = ? AND hash = ?", []any{instance.String(), round, hash.String()}, &data)
		return data, need(found, err, "the transcript of round %d of match %v", round, instance)
	})
}

func settledHash(tx *sqldb.Tx, instance terms.Felt, round int) (game terms.Felt, hash terms.Hash, err error) {
	found, err := tx.Get(`SELECT g.address, r.transcript FROM instances i JOIN games g ON g.id = i.game_id JOIN rounds r ON r.instance_id = i.id
		WHERE i.instance = ? AND r.round = ? AND r.round < i.rounds`, []any{instance.String(), round}, asText{&game}, asText{&hash})
	return game, hash, need(found, err, "the settlement of round %d of match %v", round, instance)
}
