package home

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/tickproof/tickproof/internal/record"
	"github.com/tickproof/tickproof/terms"
)

// ErrSignedAnother refuses a second transcript for a round.
var ErrSignedAnother = errors.New("this player has signed another transcript for the round")

const (
	keyKind    = "player key"
	signedKind = "signed round"
)

type keyFile struct {
	Private string `json:"private"`
}

// PlayerFile returns the path of the player's key.
func (h Home) PlayerFile() string { return filepath.Join(h.Dir, "player.key") }

// Player returns the key of the home's player or referee, or [fs.ErrNotExist].
func (h Home) Player() (terms.PrivateKey, error) { return readKey(h.PlayerFile()) }

func readKey(path string) (terms.PrivateKey, error) {
	data, err := record.Load(path)
	if err != nil {
		return terms.PrivateKey{}, err
	}
	key, err := parsePlayer(data)
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return key, err
}

// parsePlayer quotes nothing of the file in its errors, but for a newer format's number.
func parsePlayer(data []byte) (key terms.PrivateKey, err error) {
	var file keyFile
	if err = record.Parse(data, keyKind, &file); errors.Is(err, record.ErrNewer) {
		return key, err
	} else if err == nil {
		key, err = terms.ParsePrivateKey(file.Private)
	}
	if err != nil {
		err = errors.New("it is not a player's key; restore it from a copy, as no other key can play its matches")
	}
	return key, err
}

// MakePlayer returns the player's key, which it makes if the home has none. Only its owner can read the file.
func (h Home) MakePlayer(ctx context.Context) (key terms.PrivateKey, made bool, err error) {
	return h.makeKey(ctx, h.PlayerFile())
}

// MakeReferee is like MakePlayer, for the home's host. It is another key, so that the home can play in that host's rooms.
func (h Home) MakeReferee(ctx context.Context) (key terms.PrivateKey, made bool, err error) {
	return h.makeKey(ctx, filepath.Join(h.Dir, "referee.key"))
}

func (h Home) makeKey(ctx context.Context, path string) (key terms.PrivateKey, made bool, err error) {
	err = h.Locked(ctx, "player", func() (err error) {
		if key, err = readKey(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		key, made = terms.NewPrivateKey(), true
		return record.Write(path, keyKind, keyFile{key.Export()}, 0o600)
	})
	return key, made, err
}

// Pledge records that the player is about to sign a round's transcript hash,
// or returns [ErrSignedAnother] if it was ever told of another.
func (h Home) Pledge(ctx context.Context, match terms.MatchID, round int, transcript terms.Hash) error {
	name := filepath.Join("signed", match.Instance.String(), fmt.Sprint("round-", round))
	return h.Locked(ctx, name, func() error {
		var signed struct {
			Transcript terms.Hash `json:"transcript"`
		}
		path := filepath.Join(h.Dir, name+".json")
		switch err := record.Read(path, signedKind, &signed); {
		case errors.Is(err, fs.ErrNotExist):
			signed.Transcript = transcript
			return record.Write(path, signedKind, signed, 0o644)
		case err == nil && signed.Transcript != transcript:
			return fmt.Errorf("%w, whose hash is %v", ErrSignedAnother, signed.Transcript)
		default:
			return err
		}
	})
}
