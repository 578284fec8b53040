package node

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/internal/felts"
)

const frames = "Transaction execution has failed:\n" +
	"0: Error in the called contract (contract address: 0x01, class hash: 0x02, selector: 0x03):\n" +
	"Execution failed. Failure reason:\n" +
	"Error in contract (contract address: 0x01, class hash: 0x02, selector: 0x03):\n...\n" +
	"Error in contract (contract address: 0x04, class hash: 0x05, selector: 0x06):\n"

func short(text string) string    { return "0x" + hex.EncodeToString([]byte(text)) }
func rendered(text string) string { return fmt.Sprintf("%s ('%s')", short(text), text) }
func raw(felts ...string) string  { return `["` + strings.Join(felts, `","`) + `"]` }

func byteArray(text string) []string {
	felts := []string{byteArrayMagic, fmt.Sprintf("%#x", len(text)/wordBytes)}
	for ; len(text) >= wordBytes; text = text[wordBytes:] {
		felts = append(felts, short(text[:wordBytes]))
	}
	return append(felts, "0x0"+short(text)[2:], fmt.Sprintf("%#x", len(text)))
}

var (
	failed  = rendered("ENTRYPOINT_FAILED")
	long    = "a text that is longer than the 31 bytes of a word, with \"quotes\", and é"
	reasons = map[string]string{
		rendered("bare"):                       "bare",
		`"bare text"`:                          "bare text",
		frames + rendered("too late") + ".\n":  "too late",
		frames + rendered("it's ('odd'), 0x1"): "it's ('odd'), 0x1",
		frames + "(" + rendered("inner") + ", " + failed + ", " + failed + ").\n":              "inner",
		frames + `("` + long + `", ` + failed + ").\n":                                         long,
		frames + "\"two\nlines \x1b[31m\u202e\".\n":                                            "two lines \ufffd[31m\ufffd",
		frames + `"Failure reason: 0x41 ('A')".`:                                               "Failure reason: 0x41 ('A')",
		frames + `"cut sho`:                                                                    "cut sho",
		frames + "(0x1, 0xff, " + failed + ").\n":                                              "0x1, 0xff",
		frames + "(0x0 (''), " + rendered("after zero") + ").\n":                               "after zero",
		frames + failed + ".\n":                                                                "no reason given",
		frames + "().\n":                                                                       "no reason given",
		"(" + rendered("argent/multicall-failed") + ", 0x41 ('A'), " + rendered("inner") + ")": "inner",

		raw(short("plain"), short("ENTRYPOINT_FAILED")):             "plain",
		frames + "ignored.\n " + raw(short("from the felts")):       "from the felts",
		raw(append(byteArray(long), short("ENTRYPOINT_FAILED"))...): long,
		raw(byteArray(strings.Repeat("x", 62))...):                  strings.Repeat("x", 62),
		raw(byteArray(strings.Repeat("x", 999))...):                 strings.Repeat("x", maxLine-3) + "...",
		raw(byteArrayMagic, "0xffffffffffffffffff", "0x0", "0x0"):   "0x" + byteArrayMagic[3:] + ", 0xffffffffffffffffff, 0x0, 0x0",
		strings.Join(byteArray(long), ", "):                         long,
		short("listed") + ", " + short("ENTRYPOINT_FAILED"):         "listed",
		"[]": "no reason given",
		"":   "no reason given",

		"Error at pc=0:12:\nError message: outer\nError message: inner\nAn ASSERT_EQ instruction failed": "inner",
		"0: Error in the called contract:\nRequested contract address 0x05 is not deployed.\n":           "Requested contract address 0x05 is not deployed.",
		"Insufficient max L2Gas: max amount: 1, actual used: 2.":                                         "Insufficient max L2Gas: max amount: 1, actual used: 2.",
	}
)

func TestReason(t *testing.T) {
	for message, want := range reasons {
		require.Equal(t, want, reason(message), message)
	}
}

func FuzzReason(f *testing.F) {
	for message := range reasons {
		f.Add(message)
	}
	f.Fuzz(func(t *testing.T, message string) {
		line := reason(message)
		require.NotEmpty(t, line)
		require.True(t, utf8.ValidString(line))
		require.LessOrEqual(t, utf8.RuneCountInString(line), maxLine)
		require.False(t, strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsPrint(r) }))

		// Any text survives as a ByteArray.
		if _, wrapper := wrappers[message]; !wrapper && oneLine(message) != "" {
			require.Equal(t, oneLine(message), reason(frames+raw(byteArray(message)...)))
		}
	})
}

func TestExplainTellsFailuresApart(t *testing.T) {
	nested := func(function, message string) string {
		return fmt.Sprintf(`{"selector":"%v","error":{"selector":"0x1","error":%q}}`, felts.Selector(function), message)
	}
	for failure, want := range map[string]string{
		`"Invalid transaction nonce of contract at address 0x1. Account nonce: 0x2; got: 0x1."`: errNonceTaken.Error(),
		`"Class with hash 0x1 is already declared."`:                                            errDeclared.Error(),
		nested("__validate__", rendered("argent/invalid-signature")):                            "refused the signature (argent/invalid-signature)",
		nested("__execute__", `"invalid transaction nonce"`):                                    "reverted: invalid transaction nonce",
		nested("__execute__", rendered("already declared")):                                     "reverted: already declared",
		nested("__execute__", rendered("validation failed")):                                    "reverted: validation failed",
	} {
		var data any
		require.NoError(t, json.Unmarshal([]byte(`{"transaction_index":0,"execution_error":`+failure+`}`), &data))
		require.ErrorContains(t, new(Sender).explain(&refusal{code: codeExecutionError, data: data}), want)
	}
}

func TestRetryAfter(t *testing.T) {
	require.Equal(t, 7*time.Second, retryAfter("7"))
	require.Greater(t, retryAfter("Fri, 01 Jan 2100 00:00:00 GMT"), time.Hour)
	for _, header := range []string{"", "-1", "soon", "99999999999999999999", "Thu, 01 Jan 1970 00:00:00 GMT"} {
		require.Zero(t, retryAfter(header), header)
	}
}
