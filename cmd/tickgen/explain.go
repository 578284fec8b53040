package main

import (
	"errors"
	"regexp"
	"strings"

	"golang.org/x/tools/go/packages"
)

var (
	badSlots = regexp.MustCompile(`(\S+) does not satisfy \S*Slots\[(\S+)\] \(\S+ missing in (.*)\)`)
	capacity = regexp.MustCompile(`(?:^| )\[(\d+)\]`)
)

// explain returns why a package does not build. The Go compiler's words for a pool of the wrong size fill a screen.
func explain(err packages.Error) error {
	text := badSlots.ReplaceAllStringFunc(strings.TrimPrefix(err.Error(), "-: "), func(found string) string {
		parts := badSlots.FindStringSubmatch(found)
		var sizes []string
		for _, size := range capacity.FindAllStringSubmatch(parts[3], -1) {
			sizes = append(sizes, size[1])
		}
		return "a world.Pool cannot have the slots " + parts[1] + "; write [N]" + parts[2] + ", with N one of " + strings.Join(sizes, ", ")
	})
	return errors.New(text)
}
