// Package matchdir is the folder of a match. Each player has a copy, and so does a host; in a match that
// is walked by hand, they pass each other every file that they add. No file holds a private key, and none is trusted.
//
//	match.json                       which match it is, and each round's setup
//	voucher-SEAT.json                an account's word for a seat's key
//	round-N.secret-SEAT.json         a seat's secret
//	round-N.json                     the transcript
//	round-N.signature-SEAT.json      a seat's signature of it; SEAT may be "referee"
//	round-N.proof.json               its proof
package matchdir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/internal/matchdir/matchfile"
	"github.com/tickproof/tickproof/internal/record"
	"github.com/tickproof/tickproof/terms"
)

// An Invitation is what a player needs to know of a match, besides what the ledger holds.
type Invitation = matchfile.Invitation

// A Dir is the path of a match's folder.
type Dir string

func (d Dir) path(name string) string { return filepath.Join(string(d), name) }

// InvitationFile returns the path of the invitation.
func (d Dir) InvitationFile() string { return d.path(matchfile.InvitationName) }

// TranscriptFile returns the path of a round's transcript.
func (d Dir) TranscriptFile(round int) string { return d.path(matchfile.TranscriptName(round)) }

// ProofFile returns the path of a round's proof.
func (d Dir) ProofFile(round int) string { return d.path(fmt.Sprintf("round-%d.proof.json", round)) }

// Create makes the folder, which must be new or empty, and writes the invitation.
func (d Dir) Create(i Invitation) error {
	if err := d.CheckNew(); err != nil {
		return err
	}
	if err := os.MkdirAll(string(d), 0o755); err != nil {
		return err
	}
	return record.Write(d.InvitationFile(), matchfile.MatchKind, i, 0o644)
}

// CheckNew refuses a folder that has something in it.
func (d Dir) CheckNew() error {
	switch entries, err := os.ReadDir(string(d)); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil || len(entries) > 0:
		return fmt.Errorf("%s: it is not an empty folder; each match needs a new one", d)
	}
	return nil
}

// Discard undoes [Dir.Create].
func (d Dir) Discard() {
	_ = os.Remove(d.InvitationFile()) // what stays names a match that no ledger has
	_ = os.Remove(string(d))
}

// Invitation reads the invitation.
func (d Dir) Invitation() (i Invitation, err error) {
	if err := record.Read(d.InvitationFile(), matchfile.MatchKind, &i); err != nil {
		return Invitation{}, err
	}
	if i.Chain == "" || i.Match.Game.IsZero() || i.Match.Instance.IsZero() || i.ChunkBits < 1 && !i.OnChain || i.ChunkBits > circuits.MaxBits {
		return Invitation{}, fmt.Errorf("%s: want a chain, a match with its game and instance, and chunkBits from 1 to %d; get the file again",
			d.InvitationFile(), circuits.MaxBits)
	}
	return i, nil
}

type voucher struct {
	Signature []terms.Felt `json:"signature"`
}

// VoucherFile returns the path of a seat's voucher.
func (d Dir) VoucherFile(seat int) string { return d.path(fmt.Sprintf("voucher-%d.json", seat)) }

// SaveVoucher writes an account's signature for a seat, and returns its path.
func (d Dir) SaveVoucher(seat int, signature []terms.Felt) (string, error) {
	return d.VoucherFile(seat), record.Write(d.VoucherFile(seat), matchfile.VoucherKind, voucher{signature}, 0o644)
}

// Voucher reads a seat's voucher, which only a ledger can check.
func (d Dir) Voucher(seat int) ([]terms.Felt, error) {
	var v voucher
	err := record.Read(d.VoucherFile(seat), matchfile.VoucherKind, &v)
	return v.Signature, err
}
