package guard

import (
	"context"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAPanicNamesItsOwnLine(t *testing.T) {
	_, err := Wait(t.Context(), func() (int, error) {
		var none []int
		return none[len(t.Name())], nil
	})
	require.True(t, Panicked(err))
	assert.Regexp(t, `guard_test.go:15: runtime error: index out of range`, err.Error())
	assert.False(t, Panicked(Call(func() error { return io.EOF })))
}

func TestWaitEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := Wait(ctx, func() (int, error) {
		cancel()
		<-t.Context().Done()
		return 1, nil
	})
	assert.ErrorIs(t, err, context.Canceled)
}
