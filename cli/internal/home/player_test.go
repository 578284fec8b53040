package home

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/internal/record"
	"github.com/tickproof/tickproof/terms"
)

func TestRacersGetOneKeyAndSignOneTranscript(t *testing.T) {
	h := Home{t.TempDir()}
	var keys [8]terms.PrivateKey
	var pledges [len(keys)]error
	var group errgroup.Group
	for i := range keys {
		group.Go(func() (err error) {
			pledges[i] = h.Pledge(t.Context(), terms.MatchID{}, 0, terms.Hash{byte(i)})
			keys[i], _, err = h.MakePlayer(t.Context())
			return err
		})
	}
	require.NoError(t, group.Wait())
	signed := 0
	for i, key := range keys {
		assert.Equal(t, keys[0].Public(), key.Public())
		if pledges[i] == nil {
			signed++
		} else {
			assert.ErrorIs(t, pledges[i], ErrSignedAnother)
		}
	}
	assert.Equal(t, 1, signed)
	assert.NoError(t, h.Pledge(t.Context(), terms.MatchID{}, 1, terms.Hash{9}), "another round")
}

func FuzzPlayer(f *testing.F) {
	for _, text := range []string{`{"format": 1, "kind": "player key", "private": "0x5ec7e7"}`, `{"format": 1, "kind": "0x5ec7e7"}`, `{"format": 2}`, "0x5ec7e7"} {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if key, err := parsePlayer(data); errors.Is(err, record.ErrNewer) {
			require.Regexp(t, `^format: \d{1,10} is above 1, \D+$`, err.Error())
		} else if err != nil {
			require.NotRegexp(t, `\d`, err.Error())
		} else {
			require.False(t, key.Public().IsZero())
		}
	})
}
