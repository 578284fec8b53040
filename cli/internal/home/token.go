package home

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/google/renameio/v2/maybe"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tickproof/tickproof/host"
	"github.com/tickproof/tickproof/internal/record"
)

const maxToken = 512

// bearerToken is the form that HTTP gives one.
var bearerToken = regexp.MustCompile(`^[\w.~+/-]+=*$`)

// ParseToken returns an operator's token, without the space around it. Its error does not quote the text.
func ParseToken(text string) (string, error) {
	token := strings.TrimSpace(text)
	if len(token) < host.MinToken || len(token) > maxToken || !bearerToken.MatchString(token) {
		return "", fmt.Errorf("want a token alone: one word of %d to %d letters, digits and - . _ ~ + /", host.MinToken, maxToken)
	}
	return token, nil
}

// ReadToken reads a file that holds only a token.
func ReadToken(path string) (token string, err error) {
	data, err := record.Load(path)
	if err != nil {
		return "", err
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
		token, err = ParseToken(string(data))
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return token, nil
}

// MakeToken returns the path of the home's token, which it makes if there is none. Only its owner can read the file.
func (h Home) MakeToken(ctx context.Context) (path string, err error) {
	path = filepath.Join(h.Dir, "host.token")
	return path, h.Locked(ctx, "token", func() error {
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return maybe.WriteFile(path, []byte(rand.Text()+"\n"), 0o600)
	})
}
