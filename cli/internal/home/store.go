package home

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tickproof/tickproof/internal/matchdir"
	"github.com/tickproof/tickproof/internal/matchdir/matchfile"
	"github.com/tickproof/tickproof/internal/record"
	"github.com/tickproof/tickproof/terms"
)

// A Store keeps a player's part of one match that is played over a network. It is a client.Store.
type Store struct {
	Home Home
	Dir  matchdir.Dir // the match's folder; if it is empty, Keep chooses one in the home

	journal *os.File
}

// Keep writes a file of the match's folder, which must be new, empty or that match's.
func (s *Store) Keep(match terms.MatchID, name string, data []byte) error {
	if s.Dir == "" {
		s.Dir = matchdir.Dir(filepath.Join(s.Home.Matches(), matchfile.FolderName(match)))
	}
	if name == matchfile.InvitationName {
		if there, err := s.Dir.Invitation(); err == nil && there.Match != match {
			return fmt.Errorf("%s: it is the folder of another match; each match needs a new one", s.Dir)
		}
	}
	if err := os.MkdirAll(string(s.Dir), 0o755); err != nil {
		return err
	}
	return record.Replace(filepath.Join(string(s.Dir), name), data, 0o644)
}

// JournalFile returns the journal's path. It lies beside the key's pledges and not in the folder, so that the key has only one.
func (s *Store) JournalFile(match terms.MatchID) string {
	return filepath.Join(s.Home.Dir, "signed", match.Instance.String(), "journal")
}

// Remember appends to the journal. It outlasts the process at once; [Home.Pledge] is what outlasts the machine.
func (s *Store) Remember(match terms.MatchID, entry []byte) (err error) {
	if s.journal == nil {
		path := s.JournalFile(match)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if s.journal, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644); err != nil {
			return err
		}
	}
	_, err = s.journal.Write(entry)
	return err
}

// Recall returns the journal.
func (s *Store) Recall(match terms.MatchID) ([]byte, error) {
	data, err := os.ReadFile(s.JournalFile(match))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// Close closes the journal.
func (s *Store) Close() error {
	if s.journal == nil {
		return nil
	}
	return s.journal.Close()
}
