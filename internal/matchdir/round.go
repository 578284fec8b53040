package matchdir

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/internal/matchdir/matchfile"
	"github.com/tickproof/tickproof/internal/record"
	"github.com/tickproof/tickproof/terms"
)

// A Signer is a seat, or the [Referee].
type Signer = matchfile.Signer

// Referee signs without a seat.
const Referee = matchfile.Referee

// A Signature is one signer's word on a round's inputs.
type Signature = matchfile.Signature

func (d Dir) secretFile(round, seat int) string { return d.path(matchfile.SecretName(round, seat)) }

// SignatureFile returns the path of a signer's signature.
func (d Dir) SignatureFile(round int, by Signer) string {
	return d.path(matchfile.SignatureName(round, by))
}

// SaveSecret writes a secret, and returns its path.
func (d Dir) SaveSecret(r terms.Reveal) (string, error) {
	path := d.secretFile(r.Round, r.Seat)
	return path, record.Write(path, matchfile.SecretKind, r, 0o644)
}

// SaveSignature writes a signature, and returns its path.
func (d Dir) SaveSignature(by Signer, s Signature) (string, error) {
	path := d.SignatureFile(s.Round, by)
	return path, record.Write(path, matchfile.SignatureKind, s, 0o644)
}

// A Round is what the ledger and the folder hold of a match's current round, all of it checked.
type Round struct {
	Number     int
	Secrets    map[int]terms.Secret // by seat
	Signatures map[Signer]Signature

	// Problems has an error for each file that does not count. Another player may have
	// sent it, so it must not stop anyone from going on without it.
	Problems []error

	chain terms.Felt
	match deploy.Match
}

// Round reads the current round of a match that is being played. The empty Dir has no files.
func (d Dir) Round(chain terms.Felt, match deploy.Match) Round {
	r := Round{Number: len(match.Rounds), Secrets: map[int]terms.Secret{}, Signatures: map[Signer]Signature{}, chain: chain, match: match}
	for seat, s := range match.Seats {
		if s.Secret != nil {
			r.Secrets[seat] = *s.Secret
		} else if d != "" {
			r.note(r.readSecret(d.secretFile(r.Number, seat), seat))
		}
	}
	for by := Referee; d != "" && int(by) < len(match.Seats); by++ {
		r.note(r.readSignature(d.SignatureFile(r.Number, by), by))
	}
	return r
}

func (r *Round) note(err error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		r.Problems = append(r.Problems, err)
	}
}

func (r *Round) readSecret(path string, seat int) error {
	var reveal terms.Reveal
	if err := record.Read(path, matchfile.SecretKind, &reveal); err != nil {
		return err
	}
	if reveal.Match != r.match.Terms.ID() || reveal.Round != r.Number || reveal.Seat != seat {
		return fmt.Errorf("%s: it is of another match, round or seat than its place says", path)
	}
	if err := reveal.Check(r.match.Seats[seat].Commitments); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	r.Secrets[seat] = reveal.Secret
	return nil
}

func (r *Round) readSignature(path string, by Signer) error {
	var s Signature
	if err := record.Read(path, matchfile.SignatureKind, &s); err != nil {
		return err
	}
	key := r.match.Terms.Referee
	if by != Referee {
		key = r.match.Terms.Seats[by].Key
	}
	switch seed, known := r.Seed(); {
	case s.Match != r.match.Terms.ID() || s.Round != r.Number || known && s.Seed != seed:
		return fmt.Errorf("%s: it is of another match, round or seed than its place says", path)
	case key.IsZero() || !key.Verify(terms.TranscriptMessage(r.chain, s.Match, s.Round, s.Seed, s.Transcript), s.Signature):
		return fmt.Errorf("%s: %v: %w", path, by, terms.ErrBadSignature)
	}
	r.Signatures[by] = s
	return nil
}

// Withheld returns the seats whose secrets are missing.
func (r Round) Withheld() (seats []int) {
	for seat := range r.match.Seats {
		if _, given := r.Secrets[seat]; !given {
			seats = append(seats, seat)
		}
	}
	return seats
}

// Seed returns the round's seed, once every secret is there.
func (r Round) Seed() (seed uint32, known bool) {
	if r.Withheld() != nil {
		return 0, false
	}
	return r.Signed(terms.Hash{}).Seed(), true
}

// Signed returns the secrets, and the signatures that are of one transcript hash.
func (r Round) Signed(transcript terms.Hash) terms.SignedTranscript {
	signed := terms.SignedTranscript{Match: r.match.Terms.ID(), Round: r.Number, Transcript: transcript}
	of := func(by Signer) terms.Signature {
		if s := r.Signatures[by]; s.Transcript == transcript {
			return s.Signature
		}
		return terms.Signature{}
	}
	for seat := range r.match.Seats {
		signed.Secrets, signed.Players = append(signed.Secrets, r.Secrets[seat]), append(signed.Players, of(Signer(seat)))
	}
	signed.Referee = of(Referee)
	return signed
}

// Agreed returns the transcript hash that is posted, or that has enough signatures to be.
func (r Round) Agreed() (terms.SignedTranscript, bool) {
	if r.match.Posting != nil {
		return r.Signed(r.match.Posting.Transcript), true
	}
	// Enough signatures include the referee's or else everyone's.
	for _, by := range []Signer{Referee, 0} {
		signed := r.Signed(r.Signatures[by].Transcript)
		if _, err := signed.Signers(r.chain, r.match.Terms); err == nil && r.Withheld() == nil {
			return signed, true
		}
	}
	return terms.SignedTranscript{}, false
}

// Unsigned returns the seats whose signatures are missing.
func (r Round) Unsigned() (seats []int) {
	for seat := range r.match.Seats {
		if _, signed := r.Signatures[Signer(seat)]; !signed {
			seats = append(seats, seat)
		}
	}
	return seats
}

// Disputed reports whether two signatures are of different transcripts.
func (r Round) Disputed() bool {
	hashes := map[terms.Hash]bool{}
	for _, s := range r.Signatures {
		hashes[s.Transcript] = true
	}
	return len(hashes) > 1
}
