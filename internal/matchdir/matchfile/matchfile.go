// Package matchfile names and encodes the files of a match's folder, which package matchdir reads
// and writes. It builds for WebAssembly, and links neither a prover nor a ledger.
package matchfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/tickproof/tickproof/internal/record"
	"github.com/tickproof/tickproof/terms"
)

// The kinds of a folder's records.
const (
	MatchKind     = "match"
	VoucherKind   = "voucher"
	SecretKind    = "secret"
	SignatureKind = "signature"
)

// ErrJournal is in every error about what a player's journal holds, so that whoever keeps it can say where.
var ErrJournal = errors.New("the journal of this match cannot be read")

// An Invitation is what a player needs to know of a match, besides what the ledger holds.
type Invitation struct {
	Chain     string            `json:"chain"` // its name in manifests, or its id as a felt prints
	Match     terms.MatchID     `json:"match"`
	OnChain   bool              `json:"onChain,omitempty"` // if so, it has no chunks
	ChunkBits int               `json:"chunkBits,omitempty"`
	Setups    []json.RawMessage `json:"setups"` // one for each round
}

// A Signer is a seat, or the [Referee].
type Signer int

// Referee signs without a seat.
const Referee Signer = -1

func (s Signer) String() string {
	if s == Referee {
		return "the referee"
	}
	return fmt.Sprintf("player %d", int(s))
}

// A Signature is one signer's word on a round's inputs.
type Signature struct {
	Match      terms.MatchID   `json:"match"`
	Round      int             `json:"round"`
	Seed       uint32          `json:"seed"`
	Transcript terms.Hash      `json:"transcript"`
	Signature  terms.Signature `json:"signature"`
}

// InvitationName is the name of the invitation's file.
const InvitationName = "match.json"

// FolderName returns the name by which an indexer finds a match's folder: 0x and the first
// 16 digits of the instance id, which can still be read and typed.
func FolderName(match terms.MatchID) string { return match.Instance.String()[:len("0x")+16] }

// TranscriptName returns the name of a round's transcript.
func TranscriptName(round int) string { return fmt.Sprintf("round-%d.json", round) }

// SecretName returns the name of a seat's secret.
func SecretName(round, seat int) string { return fmt.Sprintf("round-%d.secret-%d.json", round, seat) }

// SignatureName returns the name of a signer's signature.
func SignatureName(round int, by Signer) string {
	name := strconv.Itoa(int(by))
	if by == Referee {
		name = "referee"
	}
	return fmt.Sprintf("round-%d.signature-%s.json", round, name)
}

// A File is a name within a match's folder, and what it holds.
type File struct {
	Name string
	Data []byte
}

// OfInvitation returns an invitation's file.
func OfInvitation(i Invitation) (File, error) { return encode(InvitationName, MatchKind, i) }

// OfSecret returns a secret's file.
func OfSecret(r terms.Reveal) (File, error) {
	return encode(SecretName(r.Round, r.Seat), SecretKind, r)
}

// OfSignature returns a signature's file.
func OfSignature(by Signer, s Signature) (File, error) {
	return encode(SignatureName(s.Round, by), SignatureKind, s)
}

func encode(name, kind string, value any) (File, error) {
	data, err := record.Encode(kind, value)
	return File{name, data}, err
}
