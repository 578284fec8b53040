package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/terms"
)

func TestAWalletsSignatureIsHexOrDecimal(t *testing.T) {
	for _, list := range []string{"0x1,0x10,0xff", "1,16,255", `["1", "16", "0xff"]`, "[\n  \"1\",\n  \"16\",\n  \"255\"\n]"} {
		signature, err := parseSignature(list)
		require.NoError(t, err, list)
		require.Equal(t, []terms.Felt{terms.NewFelt(1), terms.NewFelt(16), terms.NewFelt(255)}, signature, list)
	}
	for _, list := range []string{"1,", "-1", "ff", strings.Repeat("9", 77)} {
		_, err := parseSignature(list)
		require.ErrorContains(t, err, "is not a felt", list)
	}
}
