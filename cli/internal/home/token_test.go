package home

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/internal/matchdir/matchfile"
	"github.com/tickproof/tickproof/terms"
)

func TestATokenIsMadeOnce(t *testing.T) {
	h := Home{filepath.Join(t.TempDir(), "new")}
	var tokens [2]string
	for i := range tokens {
		path, err := h.MakeToken(t.Context())
		require.NoError(t, err)
		tokens[i], err = ReadToken(path)
		require.NoError(t, err)
	}
	assert.Equal(t, tokens[0], tokens[1])
}

func FuzzToken(f *testing.F) {
	const token = "Hush-hush_0123456789=="
	read := func(t testing.TB, text string) (string, error) {
		path := filepath.Join(t.TempDir(), "token")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		return ReadToken(path)
	}
	for _, text := range []string{token, "\ufeff " + token + "\r\n\r\n", "\xff\xfe" + strings.Join(strings.Split(token+"\r\n", ""), "\x00") + "\x00"} {
		got, err := read(f, text)
		require.NoError(f, err)
		require.Equal(f, token, got)
		f.Add(text)
	}
	for _, text := range []string{"", "Hush", `"` + token + `"`, "TOKEN=" + token, token + "\n" + token, strings.Repeat(token[:4], 200)} {
		_, err := read(f, text)
		require.ErrorContains(f, err, "want a token alone")
		require.NotContains(f, err.Error(), "Hush")
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got, err := read(t, text); err == nil {
			require.Regexp(t, `^[!-~]{16,}$`, got)
		}
	})
}

func TestAStoreKeepsOneMatch(t *testing.T) {
	s, one := &Store{Home: Home{t.TempDir()}}, terms.NewFelt(1)
	keep := func(match terms.MatchID) error {
		file, err := matchfile.OfInvitation(matchfile.Invitation{Chain: "a", Match: match, ChunkBits: 10})
		require.NoError(t, err)
		return s.Keep(match, file.Name, file.Data)
	}
	match := terms.MatchID{Game: one, Instance: one}
	require.NoError(t, keep(match))
	require.NoError(t, keep(match))
	assert.ErrorContains(t, keep(terms.MatchID{Game: one, Instance: terms.NewFelt(2)}), "the folder of another match")

	for _, entry := range []string{"a", "b"} {
		again := &Store{Home: s.Home}
		require.NoError(t, again.Remember(match, []byte(entry)))
		require.NoError(t, again.Close())
	}
	journal, err := s.Recall(match)
	require.NoError(t, err)
	assert.Equal(t, "ab", string(journal))
}
