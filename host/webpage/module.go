package webpage

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/google/renameio/v2/maybe"

	"github.com/tickproof/tickproof/host/internal/rulesum"
	"github.com/tickproof/tickproof/world"
)

// format is the version of a module's file, and of the calls between its WebAssembly and the page's scripts.
const format = 1

// A module's file is a zip archive of these.
const (
	manifestName = "manifest.json"
	packedName   = "page.wasm.gz"
	loaderName   = "wasm_exec.js"
)

// maxPart is the most bytes in any of them.
const maxPart = 64 << 20

// A Module is some games as WebAssembly, with the script that starts it.
type Module struct {
	manifest manifest
	packed   []byte // the WebAssembly, by gzip
	loader   []byte
}

type manifest struct {
	Format int           `json:"format"`
	Games  []rulesum.Sum `json:"games"`
}

// check refuses a module that would play any of the games differently.
func (m *Module) check(games []world.Definition, origin, advice string) error {
	sums, err := rulesum.Of(games)
	if err != nil {
		return err
	}
	for _, sum := range sums {
		switch i := slices.IndexFunc(m.manifest.Games, func(other rulesum.Sum) bool { return other.Name == sum.Name }); {
		case i < 0:
			return fmt.Errorf("%s has no game %q for the play page; %s", origin, sum.Name, advice)
		case m.manifest.Games[i] != sum:
			return fmt.Errorf("the rules of %s in %s differ from this program's, so the play page would not agree with it; %s", sum.Name, origin, advice)
		}
	}
	return nil
}

// Save writes the module as one file, for [Load].
func (m *Module) Save(path string) error {
	described, err := json.Marshal(m.manifest)
	if err != nil {
		return err
	}
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	add := func(name string, content []byte) error {
		part, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		if err == nil {
			_, err = part.Write(content)
		}
		return err
	}
	if err := errors.Join(add(manifestName, described), add(packedName, m.packed), add(loaderName, m.loader), archive.Close()); err != nil {
		return err
	}
	return maybe.WriteFile(path, file.Bytes(), 0o644)
}

// Load reads a file of [Module.Save]. It refuses one that lacks any of the games, or has other rules for one.
func Load(path string, games ...world.Definition) (*Module, error) {
	const advice = "make the file with the command `page FILE`, from the same source as this program"
	archive, err := zip.OpenReader(path)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return nil, fmt.Errorf("%w; %s", err, advice)
	} else if err != nil {
		return nil, fmt.Errorf("%s is not a play page: %w; %s", path, err, advice)
	}
	m, err := readModule(archive)
	if err := errors.Join(err, archive.Close()); err != nil {
		return nil, fmt.Errorf("%s: %w; %s", path, err, advice)
	}
	if err := m.check(games, path, advice); err != nil {
		return nil, err
	}
	return m, nil
}

func readModule(archive fs.FS) (*Module, error) {
	m := new(Module)
	described, err := readPart(archive, manifestName)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(described, &m.manifest); err != nil {
		return nil, fmt.Errorf("%s: %w", manifestName, err)
	}
	if m.manifest.Format != format {
		return nil, fmt.Errorf("it has format %d, and this program reads format %d", m.manifest.Format, format)
	}
	if m.packed, err = readPart(archive, packedName); err != nil {
		return nil, err
	}
	m.loader, err = readPart(archive, loaderName)
	return m, err
}

func readPart(archive fs.FS, name string) ([]byte, error) {
	part, err := archive.Open(name)
	if err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(part, maxPart+1))
	if len(content) > maxPart {
		err = fmt.Errorf("%s is over %d MiB, the limit", name, maxPart>>20)
	}
	return content, errors.Join(err, part.Close())
}
