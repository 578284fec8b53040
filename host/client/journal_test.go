package client

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/internal/record"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

func sampleJournal() []byte {
	text := appendInput(appendBegin(appendAccepted(nil), 1, 0), 1, 0, []int64{9, 9})
	text = appendSigned(text, 0, result{world.Nobody, 1, terms.Hash{1}})
	text = appendSigned(text, 0, result{0, 1, terms.Hash{2}})
	text = appendInput(appendBegin(text, 2, 1), 2, 0, []int64{1, -1})
	text = append(text, "\ni 2 1 4"...) // cut short by a crash
	text = appendBegin(text, 3, 1)
	text = appendInput(text, 2, 1, []int64{8, 8}) // from the session that was replaced
	return appendInput(text, 3, 1, []int64{2, -2})
}

func TestAJournal(t *testing.T) {
	want := journal{accepted: true, epoch: 3, round: 1, played: [][]int64{{1, -1}, {2, -2}}, signed: map[int]result{0: {world.Nobody, 1, terms.Hash{1}}}}
	assert.Equal(t, want, must(parseJournal(sampleJournal())))
	_, err := parseJournal([]byte("\nformat 2;\nnovelty;"))
	assert.ErrorIs(t, err, record.ErrNewer)
	_, err = parseJournal([]byte("\nformat 1;\nsigned 0 0 1 0x;"))
	assert.ErrorContains(t, err, `line 3: "signed 0 0 1 0x" is damaged`)
}

func FuzzJournal(f *testing.F) {
	f.Add(sampleJournal())
	f.Add([]byte("signed;\n;"))
	f.Fuzz(func(t *testing.T, text []byte) {
		before, err := parseJournal(text)
		if err != nil {
			return
		}
		after, err := parseJournal(appendSigned(text, 0, result{hash: terms.Hash{7}}))
		require.NoError(t, err)
		first, signed := before.signed[0]
		require.True(t, signed && after.signed[0] == first || !signed && after.signed[0].hash == terms.Hash{7})
	})
}
