// Package home knows where the command line keeps its data.
//
//	host.token                           the operator's token for `host`
//	index/CHAIN.db                       what `serve` has indexed
//	keys/                                a circuits.KeyStore
//	ledger.db                            the embedded ledger
//	matches/ID/round-N.json              a transcript
//	matches/ID/round-N.proof.json        its proof
//	player.key                           the key of the home's player
//	queue.db                             the proving queue
//	referee.key                          the key with which the home's host referees
//	signed/INSTANCE/journal              what the player has sent and signed over a network
//	signed/INSTANCE/round-N.json         the transcript hash that the player signed
package home

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/internal/matchdir/matchfile"
	"github.com/tickproof/tickproof/sim"
	"github.com/tickproof/tickproof/terms"
)

// A Home is a folder that need not exist yet. Many processes may share one.
type Home struct{ Dir string }

// At returns the home in a folder, and does not make it.
func At(dir string) (Home, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Home{}, err
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() || errors.Is(err, syscall.ENOTDIR) {
		return Home{}, fmt.Errorf("%s: the home must be a folder, but a file is in its way; give another --home", dir)
	}
	return Home{dir}, nil
}

// Keys returns the key store.
func (h Home) Keys() circuits.KeyStore { return circuits.KeyStore{Dir: filepath.Join(h.Dir, "keys")} }

// VerifyingKey returns the path of a circuit's verifying key within any home.
func VerifyingKey(circuit terms.Hash) string {
	return filepath.Join("keys", circuit.String(), "verifying.key")
}

// CanProve reports whether the home has a circuit's proving key, and its verifying key has that hash.
func (h Home) CanProve(c *circuits.Circuit, key terms.Hash) bool {
	return h.Keys().CanProve(c.Hash(), key)
}

// Ledger returns the path of the embedded ledger.
func (h Home) Ledger() string { return filepath.Join(h.Dir, "ledger.db") }

// Queue returns the path of the proving queue.
func (h Home) Queue() string { return filepath.Join(h.Dir, "queue.db") }

// Index returns the path of the index of a name.
func (h Home) Index(name string) string { return filepath.Join(h.Dir, "index", name+".db") }

// Matches returns the folder of the matches' folders.
func (h Home) Matches() string { return filepath.Join(h.Dir, "matches") }

// A Folder holds one match's transcripts and proofs.
type Folder struct {
	Dir  string
	home Home
}

// Claim makes a new match's folder. It also deletes the files that killed processes were writing.
func (h Home) Claim(ctx context.Context, match terms.MatchID) (*Folder, error) {
	if err := os.MkdirAll(h.Matches(), 0o755); err != nil {
		return nil, err
	}
	folder := &Folder{filepath.Join(h.Matches(), matchfile.FolderName(match)), h}
	if err := h.locked(ctx, h.sweep); err != nil {
		return nil, err
	}
	if err := os.Mkdir(folder.Dir, 0o755); err != nil {
		return nil, err
	}
	return folder, nil
}

// Release removes the folder if nothing was saved in it.
func (f *Folder) Release() { _ = syscall.Rmdir(f.Dir) }

// SaveTranscript writes a round's transcript, and returns its path.
func (f *Folder) SaveTranscript(ctx context.Context, round int, transcript *sim.Transcript) (string, error) {
	return f.save(ctx, matchfile.TranscriptName(round), transcript.WriteFile)
}

// SaveProof writes a round's proof, and returns its path.
func (f *Folder) SaveProof(ctx context.Context, round int, proof *circuits.Proof) (string, error) {
	return f.save(ctx, fmt.Sprintf("round-%d.proof.json", round), proof.WriteFile)
}

func (f *Folder) save(ctx context.Context, name string, write func(path string) error) (string, error) {
	path := filepath.Join(f.Dir, name)
	return path, f.home.locked(ctx, func() error { return write(path) })
}

// locked runs change as the only writer of matches' files. A temporary file that it finds is thus a dead process's.
func (h Home) locked(ctx context.Context, change func() error) error {
	return h.Locked(ctx, "matches", change)
}

// Locked runs change while no other process holds the home's lock of that name.
func (h Home) Locked(ctx context.Context, name string, change func() error) (err error) {
	lock := flock.New(filepath.Join(h.Dir, name+".lock"))
	if err := os.MkdirAll(filepath.Dir(lock.Path()), 0o755); err != nil {
		return err
	}
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	return change()
}

// sweep deletes the temporary files of atomic writes: a dot, the file's name and a number.
func (h Home) sweep() error {
	leftovers, err := fs.Glob(os.DirFS(h.Matches()), "*/.round-*.json[0-9]*")
	for _, name := range leftovers {
		err = errors.Join(err, os.Remove(filepath.Join(h.Matches(), name)))
	}
	return err
}
