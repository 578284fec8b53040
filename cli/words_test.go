package cli

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAShellReadsQuotedWordsBack(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
	for _, word := range []string{"plain/a-b.json", "", "my home", "it's", `$HOME "x" \ * ~ ;`, "`echo x`", "a\nb", "a\n", "münze"} {
		echoed, err := exec.CommandContext(t.Context(), "sh", "-c", "printf '<%s>' "+quote(word)).Output()
		require.NoError(t, err)
		assert.Equal(t, "<"+word+">", string(echoed))
	}
}

func TestValuesAreGroupedByStruct(t *testing.T) {
	rows := valueRows([]value{{"Players[0].Position.X", 1}, {"Players[0].Position.Y", -2}, {"Players[1].Position.X", 3}, {"Level", 4}})
	assert.Equal(t, []string{"  Players[0].Position\tX=1 Y=-2", "  Players[1].Position\tX=3", "  \tLevel=4"}, rows)
}
