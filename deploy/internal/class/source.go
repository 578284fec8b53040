package class

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"github.com/tickproof/tickproof/internal/cairosrc"
)

const projectFile = "cairo_project.toml"

// A Source is all that a class is compiled from.
type Source struct {
	Name     string            // for people, such as "verifier" or "components_position"
	Contract string            // such as "verifier::contract::Verifier"; empty for a project's only one
	Files    map[string][]byte // by their paths from the project's folder, with slashes

	dir      string // where the files are, if they were read from the disk
	isSystem bool
}

// Project reads the project in a folder: its cairo_project.toml, and every crate that this names.
func Project(name, contract, dir string) (Source, error) {
	config, err := os.ReadFile(filepath.Join(dir, projectFile))
	if err != nil {
		return Source{}, err
	}
	var project struct {
		Roots map[string]string `toml:"crate_roots"`
	}
	if err := toml.Unmarshal(config, &project); err != nil {
		return Source{}, fmt.Errorf("%s: %w", filepath.Join(dir, projectFile), err)
	}
	s := Source{Name: name, Contract: contract, Files: map[string][]byte{projectFile: config}, dir: dir}
	for _, root := range project.Roots {
		crate := os.DirFS(filepath.Join(dir, root))
		err := fs.WalkDir(crate, ".", func(file string, _ fs.DirEntry, err error) error {
			if err == nil && path.Ext(file) == ".cairo" {
				s.Files[path.Join(root, file)], err = fs.ReadFile(crate, file)
			}
			return err
		})
		if err != nil {
			return Source{}, fmt.Errorf("%s: %w", filepath.Join(dir, root), err)
		}
	}
	return s, nil
}

// Digest hashes the contract's path and the files, whichever line endings a checkout gave them.
func (s Source) Digest() string {
	if s.isSystem {
		return cairosrc.SystemDigest(s.Files)
	}
	return cairosrc.Digest(s.Contract, s.Files)
}

// Fresh reports whether the class file at path was compiled from this source.
func (s Source) Fresh(path string) bool {
	c, err := ReadFile(path)
	return err == nil && c.Source == s.Digest()
}

// A Target is a source with the path of its class file.
type Target struct {
	Source
	Path string
}
