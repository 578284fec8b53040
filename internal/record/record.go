// Package record reads and writes tickproof's small JSON files.
// Each is one object, whose "format" is its version and whose "kind" says what it is.
package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"github.com/tickproof/tickproof/internal/strict"
)

// Format is the version of the files that this package writes, and the newest that it reads.
const Format = 1

// MaxBytes is the size of the largest file.
const MaxBytes = 4 << 20

// ErrNewer refuses a file of a later format.
var ErrNewer = errors.New("it was written by a newer release: upgrade tickproof")

// Load returns a small file's bytes. Its errors name the file.
func Load(path string) ([]byte, error) {
	var data []byte
	file, err := os.Open(path)
	if err == nil {
		defer func() { _ = file.Close() }() // it was only read
		data, err = io.ReadAll(io.LimitReader(file, MaxBytes+1))
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	} else if len(data) > MaxBytes {
		err = fmt.Errorf("it is larger than the limit of %d MiB", MaxBytes>>20)
	}
	return data, strict.At(path, err)
}

// Read reads a file of one kind into a struct. Its errors name the file.
func Read(path, kind string, into any) error {
	data, err := Load(path)
	if err != nil {
		return err
	}
	return strict.At(path, Parse(data, kind, into))
}

// Parse reads what [Encode] returns, and refuses a key that the struct lacks.
func Parse(data []byte, kind string, into any) error {
	members, err := strict.Members(data)
	if err != nil {
		return err
	}
	format, members := Take(members, "format")
	if format == nil {
		return fmt.Errorf(`it has no "format", so it is not a %s file`, kind)
	}
	if err := CheckFormat(format); err != nil {
		return err
	}
	named, members := Take(members, "kind")
	if text, _ := strict.NewReader(named).Text(); !strings.EqualFold(text, kind) {
		return fmt.Errorf(`its "kind" is %.40q, but a %s file is wanted`, text, kind)
	}
	decoder := json.NewDecoder(bytes.NewReader(Object(members)))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s: %.40s does not belong there", wrong.Field, wrong.Value)
	} else if err != nil {
		return errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}

// CheckFormat refuses a value of "format" that this release does not read.
func CheckFormat(value json.RawMessage) error {
	format, err := strict.NewReader(value).Integer(1, 1<<31)
	if err == nil && format > Format {
		return Newer(format, Format)
	}
	return strict.At("format", err)
}

// Newer returns [ErrNewer], with the format that was found and the newest that is known.
func Newer(found, known int64) error {
	return fmt.Errorf("format: %d is above %d, so %w", found, known, ErrNewer)
}

// Take returns a key's value, or nil, and the other members.
func Take(members []strict.Member, key string) (value json.RawMessage, rest []strict.Member) {
	for _, m := range members {
		if strict.SameKey(m.Key, key) {
			value = m.Value
		} else {
			rest = append(rest, m)
		}
	}
	return value, rest
}

// Object puts members together again.
func Object(members []strict.Member) json.RawMessage {
	pairs := make([][]byte, len(members))
	for i, m := range members {
		key, _ := json.Marshal(m.Key) // a string always encodes
		pairs[i] = fmt.Appendf(key, ":%s", m.Value)
	}
	return fmt.Appendf(nil, "{%s}", bytes.Join(pairs, []byte(",")))
}

// Encode returns a struct, which must have a field, as a file holds it.
func Encode(kind string, value any) ([]byte, error) {
	body, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return nil, err
	}
	data := fmt.Appendf(nil, "{\n  \"format\": %d,\n  \"kind\": %q,%s\n", Format, kind, body[1:])
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the %s file would be larger than the limit of %d MiB", kind, MaxBytes>>20)
	}
	return data, nil
}

// Write encodes a value, and saves it as [Replace] does.
func Write(path, kind string, value any, mode fs.FileMode) error {
	data, err := Encode(kind, value)
	if err != nil {
		return strict.At(path, err)
	}
	return Replace(path, data, mode)
}

// Replace writes a file atomically, unless one of a later format is there. Its errors name the file.
func Replace(path string, data []byte, mode fs.FileMode) error {
	old, _ := Load(path) // one that is missing or damaged gives way
	members, _ := strict.Members(old)
	if format, _ := Take(members, "format"); format != nil {
		if err := CheckFormat(format); errors.Is(err, ErrNewer) {
			return strict.At(path, err)
		}
	}
	return strict.At(path, maybe.WriteFile(path, data, mode))
}
