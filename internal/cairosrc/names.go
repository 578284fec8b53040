package cairosrc

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const maxName = 32 // of a struct or a module, so that the lines that hold them fit

// keywords are Cairo's, with those that it reserves.
var keywords = strings.Fields(`as assert break const continue crate do dyn else enum extern false fn for hint if impl
	implicits in let loop macro match mod move mut nopanic of pub ref return self static struct super trait true try type
	typeof unsafe use where while with yield`)

var (
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	acronym   = regexp.MustCompile(`([A-Z])([A-Z][a-z])`)
	qualifier = regexp.MustCompile(`[^\[\], ]*\.`) // "sim." or "example.com/geo."
	plainName = regexp.MustCompile(`^[a-z][a-z0-9]*\.([A-Z][a-z0-9]+)+$`)
)

// words splits a Go name, in lower case. Cairo's names are ASCII, so another letter is spelled by its number.
func words(name string) []string {
	var ascii strings.Builder
	for _, r := range name {
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			ascii.WriteByte(' ')
		case r > unicode.MaxASCII:
			fmt.Fprintf(&ascii, " u%x ", r)
		default:
			ascii.WriteRune(r)
		}
	}
	spaced := acronym.ReplaceAllString(wordStart.ReplaceAllString(ascii.String(), "$1 $2"), "$1 $2")
	return strings.Fields(strings.ToLower(spaced))
}

// lettered puts a word in front unless the words start with a letter.
func lettered(first string, words []string) []string {
	if len(words) == 0 || unicode.IsDigit(rune(words[0][0])) {
		return slices.Insert(words, 0, first)
	}
	return words
}

func cut(name string) string { return name[:min(len(name), maxName)] }

// Module names the module of a type, and its files: components_position for components.Position.
// It depends on nothing else in a game, so a name that loses something on the way gains a hash.
func Module(typeName string) string {
	module := strings.Join(lettered("component", words(typeName)), "_")
	if plainName.MatchString(typeName) && len(module) <= maxName {
		return module
	}
	sum := sha256.Sum256([]byte(typeName))
	return fmt.Sprintf("%s_%x", strings.TrimSuffix(cut(module), "_"), sum[:6])
}

// TypeName names a type in Cairo: Position for components.Position.
func TypeName(typeName string) string {
	if strings.HasPrefix(typeName, "struct {") {
		return "Unnamed"
	}
	var name strings.Builder
	for _, word := range lettered("array", words(qualifier.ReplaceAllString(typeName, ""))) {
		name.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	if strings.HasPrefix(name.String(), "IComponent") { // as do the interface's dispatchers
		return cut("Own" + name.String())
	}
	return cut(name.String())
}

// MemberName names a field, a variable or a function in Cairo: aim_x for AimX.
func MemberName(name string) string {
	member := strings.Join(lettered("member", words(name)), "_")
	if slices.Contains(keywords, member) {
		return member + "_"
	}
	return member
}

// A Scope is the names in use.
type Scope []string

// Claim returns the name, numbered if it is in use.
func (s *Scope) Claim(name, separator string) string {
	unique := name
	for n := 2; slices.Contains(*s, unique); n++ {
		unique = strings.TrimSuffix(name, separator) + separator + strconv.Itoa(n)
	}
	*s = append(*s, unique)
	return unique
}

// ClaimType claims a type's name with those that Cairo gives the impls derived for it, such as LootDrop for Loot.
func (s *Scope) ClaimType(name string) string {
	for {
		unique := s.Claim(name, "")
		impls := []string{unique + "Copy", unique + "Drop", unique + "PartialEq", unique + "Serde"}
		if !slices.ContainsFunc(impls, func(impl string) bool { return slices.Contains(*s, impl) }) {
			*s = append(*s, impls...)
			return unique
		}
	}
}

// ShortName is a [MemberName] that is cut to fit a line.
func ShortName(name string) string {
	return MemberName(cut(strings.Join(lettered("value", words(name)), "_")))
}
