//go:build full

package starknet_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy/internal/awkward"
)

func TestComponentsOfAwkwardTypes(t *testing.T) {
	n := componentStart(t)
	for _, kind := range awkward.Types {
		t.Run(kind.Name, func(t *testing.T) {
			const maxCalldata = 5000
			if c := n.deploy(t, kind); len(c.leaves) < maxCalldata {
				c.roundTrip(t)
			} else {
				require.Nil(t, c.get(t, componentKey{}))
			}
		})
	}
}
