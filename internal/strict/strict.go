// Package strict reads JSON that people edit, and refuses what encoding/json lets pass:
// a repeated key, a null for a number, a list of the wrong length.
package strict

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxMembers bounds the work that a file of nothing but keys can cause.
const maxMembers = 1024

// A Member is a key of an object with its value.
type Member struct {
	Key   string
	Value json.RawMessage
}

// Members reads a whole text, with or without a byte order mark, that is one object.
func Members(data []byte) (members []Member, err error) {
	r, err := Open(data)
	if err != nil {
		return nil, err
	}
	err = r.Object("", func(key string) error {
		if len(members) == maxMembers {
			return fmt.Errorf("there are more than %d keys", maxMembers)
		}
		members = append(members, Member{Key: key})
		return r.tokens.Decode(&members[len(members)-1].Value)
	})
	return members, err
}

// SameKey reports whether two keys differ only in letter case.
func SameKey(a, b string) bool { return fold(a) == fold(b) }

func fold(key string) string { return strings.ToLower(key) }

// At puts a key path before an error. It returns nil for nil.
func At(path string, err error) error {
	if err == nil || path == "" {
		return err
	}
	return fmt.Errorf("%s: %w", path, err)
}

// A Reader reads the values of well-formed JSON in order. After an error it is of no further use.
type Reader struct {
	tokens *json.Decoder
	next   json.Token
	peeked bool
}

// Open returns a reader of a whole text, with or without a byte order mark.
// Its error gives the line and column at which the text stops being one JSON value.
func Open(data []byte) (*Reader, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, err
	}
	if json.Valid(data) {
		return NewReader(data), nil
	}
	err = json.Unmarshal(data, new(any))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		before := data[:max(syntax.Offset-1, 0)]
		line := before[bytes.LastIndexByte(before, '\n')+1:]
		err = fmt.Errorf("line %d, column %d: %w", 1+bytes.Count(before, []byte("\n")), 1+utf8.RuneCount(line), err)
	}
	return nil, err
}

// NewReader returns a reader of a value that is known to be well-formed.
func NewReader(value json.RawMessage) *Reader {
	r := &Reader{tokens: json.NewDecoder(bytes.NewReader(value))}
	r.tokens.UseNumber()
	return r
}

func (r *Reader) peek() json.Token {
	if !r.peeked {
		r.next, _ = r.tokens.Token() // the text is well-formed
		r.peeked = true
	}
	return r.next
}

func (r *Reader) take() json.Token {
	token := r.peek()
	r.peeked = false
	return token
}

// Null takes the next value if it is null, and reports whether it was.
func (r *Reader) Null() bool { return r.peek() == nil && r.take() == nil }

// AtText reports whether the next value is a string.
func (r *Reader) AtText() bool {
	_, ok := r.peek().(string)
	return ok
}

// Text reads a string.
func (r *Reader) Text() (string, error) { return read[string](r, "a name in quotes") }

// Bool reads true or false.
func (r *Reader) Bool() (bool, error) { return read[bool](r, "true or false") }

// Integer reads a whole number in lo..hi.
func (r *Reader) Integer(lo, hi int64) (int64, error) {
	number, err := read[json.Number](r, "a whole number")
	if err != nil {
		return 0, err
	}
	if strings.ContainsAny(string(number), ".eE") {
		return 0, fmt.Errorf("want a whole number in plain digits, not %s", describe(number))
	}
	n, err := strconv.ParseInt(string(number), 10, 64)
	if err != nil || n < lo || n > hi {
		return 0, fmt.Errorf("%s is outside %d..%d", describe(number), lo, hi)
	}
	return n, nil
}

// BeginList enters a list. Read its items while [Reader.More] is true.
func (r *Reader) BeginList() error { return r.begin('[') }

// More reports whether the list or object has another item, and leaves it if not.
func (r *Reader) More() bool {
	if r.tokens.More() {
		return true
	}
	r.take()
	return false
}

// Object reads an object, calling member to read each key's value.
// Its own errors name the path; those of member are returned as they are.
func (r *Reader) Object(path string, member func(key string) error) error {
	if err := r.begin('{'); err != nil {
		return At(path, err)
	}
	seen := map[string]bool{}
	for r.More() {
		key, _ := r.take().(string)
		if seen[fold(key)] {
			return At(path, fmt.Errorf("the key %.40q is there twice; keep one", key))
		}
		seen[fold(key)] = true
		if err := member(key); err != nil {
			return err
		}
	}
	return nil
}

func (r *Reader) begin(want json.Delim) error {
	if token := r.take(); token != want {
		return fmt.Errorf("want %s, not %s", describe(want), describe(token))
	}
	return nil
}

func read[T any](r *Reader, want string) (T, error) {
	token := r.take()
	value, ok := token.(T)
	if !ok {
		return value, fmt.Errorf("want %s, not %s", want, describe(token))
	}
	return value, nil
}

func describe(token json.Token) string {
	switch token {
	case nil:
		return "null"
	case json.Delim('['):
		return "a list"
	case json.Delim('{'):
		return "an object"
	}
	if text, ok := token.(string); ok {
		return fmt.Sprintf("the text %.40q", text)
	}
	return fmt.Sprintf("%.40s", fmt.Sprint(token))
}
