// Package class holds compiled Starknet contracts.
//
//   - The toolkit's own: [Game], [ProvedSystem], [Verifier], [Deployer].
//   - A component's, from the library or from a game: [Component].
//   - A system's, from the library or from a game: [System].
//   - A project of components' contracts: [Generated], whose source package cairo writes. One of systems': [SystemTargets].
//   - Class files: [Read], [Class.Write].
//   - Compiling: [Source], [Project], [Source.Compile]. `go run ./deploy/internal/class/build` keeps
//     this repository's class files up to date.
package class

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/NethermindEth/starknet.go/contracts"
	"github.com/google/renameio/v2/maybe"

	"github.com/tickproof/tickproof/internal/cairosrc"
	"github.com/tickproof/tickproof/terms"
)

// Extension ends the name of a class file.
const Extension = cairosrc.ClassExtension

const (
	version = 1
	maxFile = 16 << 20 // unzipped; Starknet takes no class over 4 MB
)

// A Class is one compiled contract. It must not be changed.
type Class struct {
	Name   string     `json:"name"`
	Source string     `json:"source"` // the [Source.Digest] of what it was compiled from
	Hash   terms.Felt `json:"hash"`

	// The two hashes of its CASM. A network asks for one of them, by its version.
	CompiledBlake    terms.Felt `json:"compiledBlake"`
	CompiledPoseidon terms.Felt `json:"compiledPoseidon"`

	sierra json.RawMessage
}

// stored is a class file's content.
type stored struct {
	Version int `json:"version"`
	Class
	Sierra json.RawMessage `json:"sierra"`
}

// Sierra returns a fresh copy of the program, which has no debug information.
func (c *Class) Sierra() (*contracts.ContractClass, error) {
	sierra := new(contracts.ContractClass)
	if err := json.Unmarshal(c.sierra, sierra); err != nil {
		return nil, fmt.Errorf("the class of %s is damaged: %w", c.Name, err)
	}
	return sierra, nil
}

// Equal reports whether two classes have the same content. Their files may still differ, as gzip's output is not fixed.
func (c *Class) Equal(other *Class) bool {
	return c.Name == other.Name && c.Source == other.Source && c.Hash == other.Hash && bytes.Equal(c.sierra, other.sierra) &&
		c.CompiledBlake == other.CompiledBlake && c.CompiledPoseidon == other.CompiledPoseidon
}

// Read reads a class file.
func Read(fsys fs.FS, path string) (*Class, error) {
	data, err := fs.ReadFile(fsys, path)
	if err != nil {
		return nil, err
	}
	c, err := parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

// ReadFile reads a class file from the disk.
func ReadFile(path string) (*Class, error) {
	return Read(os.DirFS(filepath.Dir(path)), filepath.Base(path))
}

// ErrNewer is the error for a class file of a later format.
var ErrNewer = errors.New("a newer tickproof wrote this class file")

func parse(data []byte) (*Class, error) {
	text, err := unzip(data)
	if err != nil {
		return nil, fmt.Errorf("not a class file: %w", err)
	}
	var head struct{ Version int } // read alone, as a later format may not fit the other fields
	if json.Unmarshal(text, &head) == nil && head.Version > version {
		return nil, fmt.Errorf("%w: its format is %d, and this one reads %d; upgrade tickproof", ErrNewer, head.Version, version)
	}
	var file stored
	switch err := json.Unmarshal(text, &file); {
	case err != nil:
		return nil, fmt.Errorf("not a class file: %w", err)
	case file.Version < 1 || file.Hash.IsZero() || len(file.Sierra) == 0:
		return nil, errors.New("not a class file: it lacks a version, a hash or a program")
	}
	file.sierra = file.Sierra
	return &file.Class, nil
}

func unzip(data []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(r, maxFile+1))
	if len(text) > maxFile {
		return nil, fmt.Errorf("it unzips to more than %d MB", maxFile>>20)
	}
	return text, err
}

// Write saves the class atomically, unless the file has this content already. It replaces no file of a later format.
func (c *Class) Write(path string) error {
	switch old, err := ReadFile(path); {
	case errors.Is(err, ErrNewer):
		return err
	case err == nil && old.Equal(c):
		return nil
	}
	var data bytes.Buffer
	zipper := gzip.NewWriter(&data)
	if err := json.NewEncoder(zipper).Encode(stored{version, *c, c.sierra}); err != nil {
		return err
	}
	if err := errors.Join(zipper.Close(), os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
		return err
	}
	return maybe.WriteFile(path, data.Bytes(), 0o644)
}
