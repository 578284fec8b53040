package scaffold

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/mod/modfile"
)

const toolkit = "github.com/tickproof/tickproof"

// A Checkout is a copy of the toolkit's source.
type Checkout struct {
	Dir string // absolute
	mod *modfile.File
}

// Open returns the checkout whose root is a folder.
func Open(dir string) (*Checkout, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(absolute, "go.mod")
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s is not a checkout of tickproof: %w", dir, err)
	}
	if modfile.ModulePath(data) != toolkit {
		return nil, fmt.Errorf("%s is not a checkout of tickproof: its go.mod is not that of %s", dir, toolkit)
	}
	mod, err := modfile.Parse(path, data, nil)
	if err != nil {
		return nil, err
	}
	return &Checkout{absolute, mod}, nil
}

// Find returns the checkout around the current folder, or else the one that this program was built from.
func Find() (*Checkout, error) {
	here, _ := os.Getwd()
	_, source, _, _ := runtime.Caller(0)
	return findAround(here, source)
}

func findAround(places ...string) (*Checkout, error) {
	for _, dir := range places {
		for last := ""; filepath.IsAbs(dir) && dir != last; last, dir = dir, filepath.Dir(dir) {
			if checkout, err := Open(dir); err == nil {
				return checkout, nil
			}
		}
	}
	return nil, errors.New("the toolkit's checkout is not around this folder, nor where this program was built; name it with --toolkit")
}

// goMod returns the go.mod of a module that uses the checkout. With all
// that the toolkit requires, and its go.sum, the go command has nothing to look up.
func (c *Checkout) goMod(module string) ([]byte, error) {
	mod := new(modfile.File)
	err := mod.AddModuleStmt(module)
	if c.mod.Go != nil {
		err = errors.Join(err, mod.AddGoStmt(c.mod.Go.Version))
	}
	mod.AddNewRequire(toolkit, "v0.0.0", false)
	for _, r := range c.mod.Require {
		mod.AddNewRequire(r.Mod.Path, r.Mod.Version, true)
	}
	mod.SetRequireSeparateIndirect(mod.Require)
	err = errors.Join(err, mod.AddTool(toolkit+"/cmd/tickgen"), mod.AddReplace(toolkit, "", filepath.ToSlash(c.Dir), ""))
	mod.Cleanup()
	return modfile.Format(mod.Syntax), err
}
