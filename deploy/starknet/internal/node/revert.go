package node

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/tickproof/tickproof/internal/felts"
	"github.com/tickproof/tickproof/terms"
)

// A Revert is a contract's refusal.
type Revert struct {
	Reason  string   // the innermost short string or text, in one line
	Receipt *Receipt // nil if no transaction was sent
}

func (r *Revert) Error() string {
	if r.Receipt != nil {
		return fmt.Sprintf("transaction %v reverted: %s", r.Receipt.Transaction, r.Reason)
	}
	return "reverted: " + r.Reason
}

const (
	maxLine   = 400 // characters
	wordBytes = 31
	// byteArrayMagic comes before a ByteArray in panic data.
	byteArrayMagic = "0x046a6158a16a947e5916b2a2ca68501a45e93d7110e81aa2d6438b1c57c879a3"
	// noFunction is the reason for a call of a function that the contract lacks.
	noFunction = "ENTRYPOINT_NOT_FOUND"
)

// wrappers are what callers add to a panic on its way out, each with the number of felts that follow it.
var wrappers = map[string]int{"ENTRYPOINT_FAILED": 0, "CONSTRUCTOR_FAILED": 0, "argent/multicall-failed": 1}

var (
	// Devnet ends a message with the panic's felts, as JSON.
	rawPanic = regexp.MustCompile(`\[("0x[0-9a-f]+",?)*\]$`)
	// Juno gives a call's panic as a bare list of felts.
	listedPanic = regexp.MustCompile(`^0x[0-9a-f]+(, 0x[0-9a-f]+)*$`)
	// Otherwise nodes, and receipts, give the sequencer's rendering, after a heading and a list of frames.
	renderedPanic = regexp.MustCompile(`(?s)(?:^|Failure reason:|panicked with:?)\s*(?:(?:Error in contract \([^\n]*|\.\.\.)\n)*((?:\(|"|0x).*)`)
	renderedFelt  = regexp.MustCompile(`^0x[0-9a-f]+`)
	renderedText  = regexp.MustCompile(`(?s)^"(.*?)(?:"(, (?:0x|").*)|"\)?$|$)`)
	cairo0Message = regexp.MustCompile(`Error message: (.+)`)
)

// innermost digs the message out of an error's data, which nests one object for each call.
func innermost(data any) string {
	switch data := data.(type) {
	case nil:
		return ""
	case string:
		return data
	case map[string]any:
		for _, field := range []string{"revert_error", "execution_error", "error"} {
			if inner, ok := data[field]; ok {
				return innermost(inner)
			}
		}
	}
	text, _ := json.Marshal(data) // it came from JSON
	return string(text)
}

// reason finds in a node's message why a contract stopped, in one line that is never empty.
func reason(message string) string {
	return cmp.Or(oneLine(findReason(strings.TrimSpace(message))), "no reason given")
}

func findReason(message string) string {
	if listedPanic.MatchString(message) {
		message = `["` + strings.ReplaceAll(message, ", ", `","`) + `"]`
	}
	var data []Felt
	if json.Unmarshal([]byte(rawPanic.FindString(message)), &data) == nil {
		return firstReason(decodePanic(data))
	}
	if match := renderedPanic.FindStringSubmatch(message); match != nil {
		if items := parsePanic(match[1]); items != nil || strings.HasPrefix(match[1], "()") {
			return firstReason(items)
		}
	}
	if all := cairo0Message.FindAllStringSubmatch(message, -1); all != nil {
		return all[len(all)-1][1]
	}
	return message[strings.LastIndexByte(message, '\n')+1:]
}

// An item is one value in a panic: text, or else a number in hex.
type item struct {
	value  string
	isText bool
}

// firstReason picks the first text that is no wrapper, or else lists the numbers.
func firstReason(items []item) string {
	var numbers []string
	for i := 0; i < len(items); i++ {
		switch skip, wrapper := wrappers[items[i].value]; {
		case wrapper:
			i += skip
		case items[i].isText:
			return items[i].value
		default:
			numbers = append(numbers, items[i].value)
		}
	}
	return strings.Join(numbers, ", ")
}

func feltItem(f Felt) item {
	text := string(felts.Big(f).Bytes())
	unprintable := func(r rune) bool { return r > '~' || r < ' ' && !unicode.IsSpace(r) }
	if strings.TrimSpace(text) == "" || strings.ContainsFunc(text, unprintable) {
		return item{value: fmt.Sprintf("%#x", felts.Big(f))}
	}
	return item{text, true}
}

func decodePanic(data []Felt) (items []item) {
	for len(data) > 0 {
		if text, rest, ok := cutByteArray(data); ok {
			items, data = append(items, item{text, true}), rest
		} else {
			items, data = append(items, feltItem(data[0])), data[1:]
		}
	}
	return items
}

// cutByteArray reads the magic, a count of full words, those words, a last word and its length.
func cutByteArray(data []Felt) (text string, rest []Felt, ok bool) {
	if len(data) < 4 || data[0].String() != byteArrayMagic {
		return "", nil, false
	}
	words, ok := atMost(data[1], len(data)-4)
	if !ok {
		return "", nil, false
	}
	tail, ok := atMost(data[words+3], wordBytes-1)
	if !ok {
		return "", nil, false
	}
	var out []byte
	for _, f := range data[2 : words+2] {
		word := f.Bytes()
		out = append(out, word[len(word)-wordBytes:]...)
	}
	last := data[words+2].Bytes()
	return string(append(out, last[len(last)-tail:]...)), data[words+4:], true
}

func atMost(f Felt, limit int) (int, bool) {
	n := felts.Big(f)
	return int(n.Int64()), n.IsInt64() && n.Int64() <= int64(limit)
}

// parsePanic reads one item, or several in brackets: (0x6e6f ('no'), "some text", 0x7).
func parsePanic(text string) (items []item) {
	const maxItems = 64
	text = strings.TrimPrefix(strings.TrimSuffix(text, "."), "(")
	for more := true; more && len(items) < maxItems; text, more = strings.CutPrefix(text, ", ") {
		if match := renderedText.FindStringSubmatch(text); match != nil {
			items, text = append(items, item{match[1], true}), match[2]
			continue
		}
		digits := renderedFelt.FindString(text)
		f, err := terms.ParseFelt(digits)
		if err != nil {
			break
		}
		items = append(items, feltItem(f))
		text = strings.TrimPrefix(text[len(digits):], " ('"+string(felts.Big(f).Bytes())+"')")
	}
	return items
}

// oneLine makes a stranger's text short, and safe for a terminal or a log.
func oneLine(text string) string {
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > maxLine {
		line = append(line[:maxLine-3], '.', '.', '.')
	}
	for i, r := range line {
		if !unicode.IsPrint(r) {
			line[i] = unicode.ReplacementChar
		}
	}
	return string(line)
}
