package cli

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
)

// A versionReport tells builds apart, since the machines of one service must run the same one.
type versionReport struct {
	Version string `json:"version"` // of the binary's module: a tag, or a commit's time and hash
	Go      string `json:"go"`

	name string
}

func (a *app) version() versionReport {
	var stamp string
	if build, ok := debug.ReadBuildInfo(); ok {
		stamp = build.Main.Version
	}
	return versionReport{cmp.Or(stamp, "(devel)"), runtime.Version(), a.name}
}

func (r versionReport) writeText(w io.Writer) {
	fmt.Fprintf(w, "%s %s, built with %s\n", r.name, r.Version, r.Go)
}
