package cli

import (
	"log/slog"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/cli/internal/network"
	"github.com/tickproof/tickproof/cli/internal/progress"
)

// logger writes to stderr, with no more of a URL than its scheme and host.
func (a *app) logger() *slog.Logger { return a.loggerFrom(slog.LevelInfo) }

func (a *app) loggerFrom(least slog.Level) *slog.Logger {
	return slog.New(slog.NewTextHandler(discreetLog{a.progress, slices.Clone(a.urls)}, &slog.HandlerOptions{Level: least}))
}

type discreetLog struct {
	display *progress.Display
	urls    []string
}

func (l discreetLog) Write(record []byte) (int, error) {
	line := strings.TrimSuffix(string(record), "\n")
	for _, url := range l.urls {
		line = network.Hide(line, url)
	}
	l.display.Say("%s", line)
	return len(record), nil
}
