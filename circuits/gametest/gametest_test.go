package gametest_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/circuits/gametest"
	"github.com/tickproof/tickproof/circuits/internal/testgames/flawed"
)

type failing struct {
	testing.TB
	message chan string
}

func (f failing) Fatalf(format string, args ...any) {
	f.message <- fmt.Sprintf(format, args...)
	runtime.Goexit()
}

func TestAFaultFailsTheTestWithItsTranscript(t *testing.T) {
	test := failing{t, make(chan string, 1)}
	go func() {
		defer close(test.message)
		gametest.Check(test, circuits.NewProgram(flawed.Game(flawed.Ring), nil), circuits.CheckOptions{Seed: 7})
	}()
	assert.Regexp(t, `(?s)^tick 1: .*not handled.*"inputs".*\[200,0\].*check --seed 7 --effort 1 -o fault.json$`, <-test.message)
}
