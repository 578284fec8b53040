// Package progress shows how long work is going: as a bar on a terminal, and else in a few plain lines.
package progress

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	lineInterval   = 10 * time.Second
	redrawInterval = 200 * time.Millisecond
)

// A Display shows one stage at a time. It is safe for concurrent use.
type Display struct {
	out      io.Writer
	terminal bool

	mutex sync.Mutex
	stage string
	said  time.Time                // when the stage's last plain line was written
	bar   *progressbar.ProgressBar // nil unless one is on the screen
}

// New returns a display that writes to out.
func New(out io.Writer) *Display {
	file, isFile := out.(*os.File)
	return &Display{out: out, terminal: isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"}
}

// Terminal reports whether it writes to one.
func (d *Display) Terminal() bool { return d.terminal }

// Begin starts a stage of unknown length.
func (d *Display) Begin(stage string) { d.Report(stage, 0, 0) }

// Report says how far a stage has come. It is a circuits.Progress.
func (d *Display) Report(stage string, done, total int) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if stage != d.stage {
		d.clear()
		d.begin(stage, total > 0)
	}
	if done <= 0 || done >= total {
		return
	}
	percent := 100 * int64(done) / int64(total)
	if d.bar != nil {
		_ = d.bar.Set64(percent) // here and below, a terminal that fails has nowhere to be reported
	} else if time.Since(d.said) >= lineInterval {
		d.said = time.Now()
		fmt.Fprintf(d.out, "%s: %d%%\n", stage, percent)
	}
}

// Say ends the stage, and writes a line that stays.
func (d *Display) Say(format string, args ...any) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.clear()
	fmt.Fprintf(d.out, format+"\n", args...)
}

// Clear ends the stage, and takes its bar off the screen.
func (d *Display) Clear() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.clear()
}

func (d *Display) clear() {
	if d.bar != nil {
		_ = d.bar.Clear()
	}
	d.stage, d.bar = "", nil
}

func (d *Display) begin(stage string, measured bool) {
	d.stage, d.said = stage, time.Now()
	if !d.terminal {
		fmt.Fprintf(d.out, "%s...\n", stage)
		return
	}
	length := -1
	if measured {
		length = 100
	}
	d.bar = progressbar.NewOptions(length, progressbar.OptionSetWriter(d.out), progressbar.OptionSetDescription(stage),
		progressbar.OptionSetWidth(24), progressbar.OptionSetRenderBlankState(true), progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionSetElapsedTime(true), progressbar.OptionSetPredictTime(false))
	go d.redraw(d.bar)
}

// redraw keeps a bar's clock going between reports, which may be a whole proof apart.
func (d *Display) redraw(bar *progressbar.ProgressBar) {
	for shown := true; shown; {
		time.Sleep(redrawInterval)
		d.mutex.Lock()
		if shown = d.bar == bar; shown {
			_ = bar.RenderBlank() // which draws it as it stands
		}
		d.mutex.Unlock()
	}
}
