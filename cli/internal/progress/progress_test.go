package progress

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAFileGetsFewLines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		d := New(&out)
		d.Begin("building")
		for done := range 251 {
			d.Report("proving", done, 250)
			time.Sleep(100 * time.Millisecond)
		}
		d.Say("round %d", 0)
		d.Report("proving", 0, 1)
		assert.Equal(t, "building...\nproving...\nproving: 40%\nproving: 80%\nround 0\nproving...\n", out.String())
	})
}

func TestATerminalGetsABarThatKeepsTimeAndIsCleared(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		d := &Display{out: &out, terminal: true}
		d.Report("proving", 1, 2)
		time.Sleep(3*time.Second + redrawInterval/2)
		d.Say("done")
		time.Sleep(time.Second)
		assert.Regexp(t, `proving +50% [^\r]*\[3s\] *\r +\rdone\n$`, out.String())
		assert.Equal(t, 1, strings.Count(out.String(), "\n"))
	})
}
