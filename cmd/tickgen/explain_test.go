package main

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAPoolOfTheWrongSizeIsExplained(t *testing.T) {
	t.Chdir("testdata/pool")
	_, _, err := findGame(t.Context())
	require.Regexp(t, `pool.go:7:\d+: a world.Pool cannot have the slots \[20\]Creep; write \[N\]Creep, with N one of 2, 4, 6, [\d, ]*, 256$`, err)
}
