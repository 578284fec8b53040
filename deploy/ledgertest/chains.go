package ledgertest

import (
	"math/big"
	"slices"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

// These forgeries are of the proof. Every player signs each, and each test ends by settling
// the honest round, which shows that nothing else was wrong and that nothing was blocked.

func plus(h terms.Hash, n *big.Int) (sum terms.Hash) {
	new(big.Int).Add(new(big.Int).SetBytes(h[:]), n).FillBytes(sum[:])
	return sum
}

// resign has every player sign another transcript hash.
func (m *match) resign(f *deploy.Settlement, transcript terms.Hash) {
	f.Transcript = transcript
	f.SignedTranscript = m.signed(f.SignedTranscript, m.players...)
}

func testStart(s *suite) {
	m := s.start(2)
	for what, change := range map[string]func(*play){
		"another round's setup": func(p *play) { p.setup = m.setups[1] },
		"another seed":          func(p *play) { p.seed++ },
		"a third player":        func(p *play) { p.inputs = slices.Repeat([][][]int64{{{2, 0}, {0, 0}, {0, 0}}}, 3) },
	} {
		p := m.plan(0, 0)
		change(&p)
		s.refuses(terms.ErrWrongStart, s.Ledger.Settle(s.ctx, m.prove(p)), what)
	}
	m.settles(m.honest(0, 0))
}

func testLinks(s *suite) {
	m := s.start(2)
	honest, otherInputs, otherRound := m.chunked(0, 0), m.chunked(0, 1), m.chunked(2, 0)
	a, b, c := honest.Chunks[0], honest.Chunks[1], honest.Chunks[2]
	for _, forgery := range []struct {
		want   error
		what   string
		chunks []circuits.ChunkProof
	}{
		{terms.ErrWrongStart, "none", nil},
		{terms.ErrWrongStart, "the first dropped", []circuits.ChunkProof{b, c}},
		{terms.ErrWrongStart, "the first two swapped", []circuits.ChunkProof{b, a, c}},
		{terms.ErrWrongStart, "all from another round", otherRound.Chunks},
		{terms.ErrBrokenChain, "the middle dropped", []circuits.ChunkProof{a, c}},
		{terms.ErrBrokenChain, "the last two swapped", []circuits.ChunkProof{a, c, b}},
		{terms.ErrBrokenChain, "the middle doubled", []circuits.ChunkProof{a, b, b, c}},
		{terms.ErrBrokenChain, "the last doubled", []circuits.ChunkProof{a, b, c, c}},
		{terms.ErrBrokenChain, "one from another round", []circuits.ChunkProof{a, otherRound.Chunks[1], c}},
		{terms.ErrBrokenChain, "a start with other inputs", []circuits.ChunkProof{otherInputs.Chunks[0], b, c}},
	} {
		m.forges(forgery.want, forgery.what, honest, func(f *deploy.Settlement) { f.Chunks = forgery.chunks })
	}
	m.settles(honest)
	s.Equal(3, m.state().Rounds[0].Chunks)
}

func testEnd(s *suite) {
	m := s.start(2)
	honest := m.chunked(0, 0)
	m.forges(terms.ErrNotOver, "a round cut short while ahead", honest, func(f *deploy.Settlement) {
		f.Chunks, f.Ticks = f.Chunks[:2], 2
		f.Winner, f.Posted = m.standing(m.plan(0, 0), 2) // the true state then, so that only rule 2 objects
		m.resign(f, f.Chunks[1].Transcript)
	})
	// The prover makes no chunk after the end, so this one's proof is borrowed.
	m.forges(terms.ErrNotOver, "a chunk after the end", honest, func(f *deploy.Settlement) {
		after := f.Chunks[2]
		after.From = after.To
		f.Chunks = append(f.Chunks, after)
	})
	m.settles(honest)
}

func testTranscript(s *suite) {
	m := s.start(2)
	honest := m.chunked(0, 0)
	m.forges(terms.ErrWrongTranscript, "a proof of invented inputs", m.honest(0, 1), func(f *deploy.Settlement) {
		f.SignedTranscript = honest.SignedTranscript
	})

	row := []int64{2, 0, 0, 0, 0, 0}
	longer, err := terms.TranscriptHash(s.registration.Description, [][]int64{row, row, row, make([]int64, 6)})
	s.NoError(err)
	topBit := honest.Transcript
	topBit[0] ^= 0x80
	for what, transcript := range map[string]terms.Hash{
		"a tick too few":  honest.Chunks[1].Transcript,
		"a tick too many": longer,
		"its top bit":     topBit,
		"plus the order":  plus(honest.Transcript, fr.Modulus()),
	} {
		m.forges(terms.ErrWrongTranscript, what, honest, func(f *deploy.Settlement) { m.resign(f, transcript) })
	}

	// The signatures hold however the round is cut.
	whole := m.honest(0, 0)
	s.Less(len(whole.Chunks), len(honest.Chunks))
	whole.SignedTranscript = honest.SignedTranscript
	m.settles(whole)
}

func testResult(s *suite) {
	m := s.start(2)
	honest := m.honest(0, 0)
	for what, change := range map[string]func(*deploy.Settlement){
		"the other winner":      func(f *deploy.Settlement) { f.Winner = 1 },
		"a draw":                func(f *deploy.Settlement) { f.Winner = world.Nobody },
		"an empty seat":         func(f *deploy.Settlement) { f.Winner = 2 },
		"no such seat":          func(f *deploy.Settlement) { f.Winner = 3 },
		"more ticks":            func(f *deploy.Settlement) { f.Ticks++ },
		"a tick in the winner":  func(f *deploy.Settlement) { f.Ticks, f.Winner = f.Ticks-1, f.Winner+1<<16 },
		"a player's value":      func(f *deploy.Settlement) { f.Posted[0]++ },
		"a resource's value":    func(f *deploy.Settlement) { f.Posted[len(f.Posted)-1] = 0 },
		"a carry between two":   func(f *deploy.Settlement) { f.Posted[0], f.Posted[1] = f.Posted[0]+16, f.Posted[1]-1 },
		"one value too many":    func(f *deploy.Settlement) { f.Posted = append(f.Posted, 0) },
		"no values":             func(f *deploy.Settlement) { f.Posted = nil },
		"an empty seat's value": func(f *deploy.Settlement) { f.Posted[4]++ },
	} {
		m.forges(terms.ErrWrongResult, what, honest, change)
	}
	m.settles(honest)
}

func testProofs(s *suite) {
	m := s.start(2)
	honest, lost := m.chunked(0, 0), m.honest(0, 1)
	for i := range honest.Chunks {
		m.forges(circuits.ErrFalseProof, "another chunk's proof", honest, func(f *deploy.Settlement) {
			f.Chunks[i].Groth16 = f.Chunks[(i+1)%3].Groth16
		})
	}
	for what, change := range map[string]func(*deploy.Settlement){
		"a result that was not proved": func(f *deploy.Settlement) {
			f.Winner, f.Posted, f.Chunks[2].Result = lost.Winner, lost.Posted, lost.Chunks[len(lost.Chunks)-1].Result
		},
		"a link that was not proved": func(f *deploy.Settlement) {
			f.Chunks = slices.Delete(f.Chunks, 1, 2)
			f.Chunks[0].To = f.Chunks[1].From
		},
		"a link plus the field's order": func(f *deploy.Settlement) {
			f.Chunks[0].To = plus(f.Chunks[0].To, fr.Modulus())
			f.Chunks[1].From = f.Chunks[0].To
		},
		"a transcript hash plus the field's order": func(f *deploy.Settlement) {
			f.Chunks[2].Transcript = plus(f.Transcript, fr.Modulus())
			m.resign(f, f.Chunks[2].Transcript)
		},
		"a point off the curve": func(f *deploy.Settlement) { f.Chunks[1].Groth16[40] ^= 1 },
		"points at infinity":    func(f *deploy.Settlement) { clear(f.Chunks[1].Groth16) },
		"half a proof":          func(f *deploy.Settlement) { f.Chunks[1].Groth16 = f.Chunks[1].Groth16[:100] },
		"no proof":              func(f *deploy.Settlement) { f.Chunks[1].Groth16 = nil },
	} {
		m.forges(circuits.ErrFalseProof, what, honest, change)
	}

	p := m.plan(0, 0)
	p.keys = s.otherKeys()
	s.register(s.variant(func(r *deploy.Registration) { r.Key = p.keys.VerifyingKey() }))
	s.refuses(circuits.ErrFalseProof, s.Ledger.Settle(s.ctx, m.prove(p)), "a proof under another registered key")
	m.settles(honest)
}
