package room

import (
	"fmt"
	"slices"

	"github.com/google/renameio/v2/maybe"

	"github.com/tickproof/tickproof/host/internal/protocol"
	"github.com/tickproof/tickproof/internal/matchdir"
	"github.com/tickproof/tickproof/terms"
)

func (r *Room) keepTranscript(n *round) error {
	if n.played == nil {
		return nil
	}
	dir := r.folder()
	if err := synced(string(dir), maybe.WriteFile(dir.TranscriptFile(n.Round), n.played.file, 0o644)); err != nil {
		return err
	}
	if err := r.save(func(next *Record) { next.Played[n.Round] = n.played.Result }); err != nil {
		return err
	}
	n.Transcript, n.finished, n.played = n.played.Transcript, true, nil
	return nil
}

// takeSignature holds a true signature until the host has its own transcript to compare it with.
func (r *Room) takeSignature(seat int, s protocol.Signature) error {
	n := r.round(s.Round)
	if n == nil || n.begin == nil || n.hopeless || n.Players[seat] != (terms.Signature{}) {
		return nil
	}
	if !r.record.Seats[seat].Key.Verify(terms.TranscriptMessage(r.chain, n.Match, n.Round, n.Seed(), s.Transcript), s.Signature) {
		return fmt.Errorf("round %d: %w", n.Round, terms.ErrBadSignature)
	}
	n.signatures[seat] = s
	return nil
}

func (r *Room) keepSignatures(n *round) error {
	if !n.finished {
		return nil
	}
	if referee := r.record.Referee; !referee.IsZero() && referee == r.house.Referee.Public() && n.Referee == (terms.Signature{}) && n.complete() {
		if err := r.keepSignature(n, matchdir.Referee, &n.Referee, r.house.Referee.Sign(n.Message(r.chain))); err != nil {
			return err
		}
	}
	for seat, s := range n.signatures {
		if s.Transcript != n.Transcript {
			r.log.Warn("a player signed another transcript than the host's", "round", n.Round, "seat", seat)
		} else if err := r.keepSignature(n, matchdir.Signer(seat), &n.Players[seat], s.Signature); err != nil {
			return err
		}
		delete(n.signatures, seat)
	}
	return nil
}

func (r *Room) keepSignature(n *round, by matchdir.Signer, into *terms.Signature, signature terms.Signature) error {
	dir := r.folder()
	_, err := dir.SaveSignature(by, matchdir.Signature{Match: n.Match, Round: n.Round, Seed: n.Seed(), Transcript: n.Transcript, Signature: signature})
	if err := synced(string(dir), err); err != nil {
		return err
	}
	*into = signature
	was := n.agreed
	if r.count(n); !n.agreed {
		return nil
	}
	r.tell(r.signed(n))
	if !was {
		r.log.Info("a round is signed", "round", n.Round, "winner", r.record.Played[n.Round].Winner.String())
		r.after(r.house.Grace, func() { r.ripen(n) })
	}
	if !slices.Contains(n.Players, terms.Signature{}) {
		r.ripen(n)
	}
	return nil
}

// count works out whether a round has enough signatures.
func (r *Room) count(n *round) {
	_, err := n.Signers(r.chain, *r.record.Terms)
	n.agreed = err == nil && n.complete()
}

func (r *Room) ripen(n *round) {
	n.ripe = true
	r.nudge()
}
