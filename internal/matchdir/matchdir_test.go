package matchdir

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/games/rink"
	"github.com/tickproof/tickproof/internal/matchdir/matchfile"
	"github.com/tickproof/tickproof/internal/record"
	"github.com/tickproof/tickproof/terms"
)

var refusedSetups = map[string]string{
	`[{}]`:                            `a setup file is one setup, or {"rounds"`,
	`{"rounds": []}`:                  "rounds: there are 0",
	`{"rounds": [null]}`:              "rounds[0]: want a setup",
	`{"rounds": [{}], "duration": 3}`: `"duration" stands beside "rounds"`,
	`{"rounds": 3}`:                   `the key "rounds" is unknown`,
	`{"rounds": [{}, {"length": 3}]}`: "rounds[1]: ",
	`{"game": "duel"}`:                `game: it is for "duel"`,
	`{"format": 2}`:                   "newer release",
}

func TestSetups(t *testing.T) {
	for text, want := range refusedSetups {
		_, err := parseSetups([]byte(text), &rink.Game, 2)
		assert.ErrorContains(t, err, want, text)
	}
	one, err := parseSetups([]byte(`{"Duration": 3}`), &rink.Game, 2)
	require.NoError(t, err)
	assert.False(t, one.PerRound)
	assert.JSONEq(t, `{"width": 512, "height": 384, "slide": 150, "wander": 6, "goal": 4, "duration": 3}`, string(one.List[0]))
	each, err := parseSetups([]byte("\ufeff{\"Rounds\":\r\n [{\"duration\": 3}, {}]}"), &rink.Game, 2)
	require.NoError(t, err)
	assert.True(t, each.PerRound)
	assert.JSONEq(t, `{"width": 512, "height": 384, "slide": 150, "wander": 6, "goal": 4, "duration": 420}`, string(each.List[1]))
}

func FuzzSetups(f *testing.F) {
	for text := range refusedSetups {
		f.Add([]byte(text))
	}
	f.Add([]byte(`{"format": 1, "game": "rink", "rounds": [{"duration": 3}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		setups, _ := parseSetups(data, &rink.Game, 2)
		for _, setup := range setups.List {
			_, err := rink.Game.Boot(setup, 2, 0)
			require.NoError(t, err)
		}
	})
}

// A table is a match of two whose first round is current.
type table struct {
	deploy.Match
	keys [2]terms.PrivateKey
}

var chain = terms.NewFelt(1)

func newTable(t testing.TB) (m table) {
	m.Terms.Starts = make([]terms.Hash, 2)
	for i, text := range []string{"0x1", "0x2"} {
		var err error
		m.keys[i], err = terms.ParsePrivateKey(text)
		require.NoError(t, err)
		m.Terms.Seats = append(m.Terms.Seats, terms.Seat{Key: m.keys[i].Public()})
	}
	for seat := range m.keys {
		m.Seats = append(m.Seats, deploy.Seat{Commitments: []terms.Felt{m.reveal(0, seat).Commitment(), m.reveal(1, seat).Commitment()}})
	}
	return m
}

func (m table) reveal(round, seat int) terms.Reveal {
	return terms.Reveal{Match: m.Terms.ID(), Round: round, Seat: seat, Secret: m.keys[seat].Secret(chain, m.Terms.ID(), round)}
}

func (m table) signature(seat int, transcript terms.Hash) Signature {
	id, seed := m.Terms.ID(), terms.Seed([]terms.Secret{m.reveal(0, 0).Secret, m.reveal(0, 1).Secret})
	return Signature{Match: id, Seed: seed, Transcript: transcript, Signature: m.keys[seat].Sign(terms.TranscriptMessage(chain, id, 0, seed, transcript))}
}

func TestARoundIsAgreedOnlyOnOneTranscript(t *testing.T) {
	m, d := newTable(t), Dir(t.TempDir())
	saved := func(_ string, err error) Round {
		require.NoError(t, err)
		return d.Round(chain, m.Match)
	}
	saved(d.SaveSecret(m.reveal(0, 0)))
	r := saved("", record.Write(d.secretFile(0, 1), matchfile.SecretKind, m.reveal(1, 1), 0o644))
	assert.Equal(t, []int{1}, r.Withheld(), "a true secret, but of another round")
	assert.Len(t, r.Problems, 1)

	saved(d.SaveSecret(m.reveal(0, 1)))
	saved(d.SaveSignature(0, m.signature(0, terms.Hash{1})))
	r = saved(d.SaveSignature(1, m.signature(1, terms.Hash{2})))
	_, agreed := r.Agreed()
	assert.False(t, agreed)
	assert.True(t, r.Disputed())

	saved(d.SaveSignature(Referee, m.signature(1, terms.Hash{1})))
	r = saved(d.SaveSignature(1, m.signature(1, terms.Hash{1})))
	signed, agreed := r.Agreed()
	assert.True(t, agreed)
	assert.Equal(t, terms.Hash{1}, signed.Transcript)
	require.Len(t, r.Problems, 1)
	assert.ErrorIs(t, r.Problems[0], terms.ErrBadSignature, "the match has no referee")
}

// FuzzFolder puts the same bytes in every file.
func FuzzFolder(f *testing.F) {
	m := newTable(f)
	for kind, value := range map[string]any{
		matchfile.SecretKind: m.reveal(0, 0), matchfile.SignatureKind: m.signature(0, terms.Hash{1}), matchfile.VoucherKind: voucher{[]terms.Felt{chain}},
		matchfile.MatchKind: Invitation{Chain: "a", Match: terms.MatchID{Game: chain, Instance: chain}, ChunkBits: 17},
	} {
		data, err := record.Encode(kind, value)
		require.NoError(f, err)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		d := Dir(t.TempDir())
		for _, path := range []string{d.InvitationFile(), d.VoucherFile(0), d.secretFile(0, 0), d.secretFile(0, 1), d.SignatureFile(0, 0), d.SignatureFile(0, Referee)} {
			require.NoError(t, os.WriteFile(path, data, 0o644))
		}
		_, invitationErr := d.Invitation()
		_, voucherErr := d.Voucher(0)
		require.True(t, invitationErr != nil || voucherErr != nil)
		r := d.Round(chain, m.Match)
		require.LessOrEqual(t, len(r.Secrets)+len(r.Signatures), 1)
		require.Len(t, r.Problems, 4-len(r.Secrets)-len(r.Signatures))
	})
}
