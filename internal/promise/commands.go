package promise

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

var optionalFlag = regexp.MustCompile(` \[-[^]]*\](\.\.\.)?`)

// Commands lists a command and those under it, with their arguments, aliases and flags. Help texts are no part of it.
func Commands(cmd *cobra.Command) []string {
	path := cmd.CommandPath()
	lines := []string{path + optionalFlag.ReplaceAllString(strings.TrimPrefix(cmd.Use, cmd.Name()), "")}
	for _, alias := range cmd.Aliases {
		lines = append(lines, path+" is also "+alias)
	}
	visit := func(flag *pflag.Flag) {
		line := fmt.Sprintf("%s --%s %s = %q", path, flag.Name, flag.Value.Type(), flag.DefValue)
		if flag.Annotations[cobra.BashCompOneRequiredFlag] != nil {
			line += ", required"
		}
		if cmd.PersistentFlags().Lookup(flag.Name) != nil {
			line += ", inherited"
		}
		lines = append(lines, line)
		if flag.Shorthand != "" {
			lines = append(lines, fmt.Sprintf("%s --%s is also -%s", path, flag.Name, flag.Shorthand))
		}
	}
	cmd.LocalFlags().VisitAll(visit)
	for _, sub := range cmd.Commands() {
		lines = append(lines, Commands(sub)...)
	}
	return lines
}
