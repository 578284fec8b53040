package class

import (
	"path/filepath"

	"github.com/tickproof/tickproof/deploy/internal/class/cairo"
	"github.com/tickproof/tickproof/internal/cairosrc"
	"github.com/tickproof/tickproof/world"
)

// A Generated is a project of components' contracts on the disk.
type Generated struct {
	Dir     string // has the Scarb.toml
	Classes string // the folder of its class files
}

// Own returns a game's project, which holds its classes too.
func Own(dir string) Generated { return Generated{dir, filepath.Join(dir, "classes")} }

// Files returns what the project holds for these types, by path.
// A file that it holds for another type is there as nil, to be removed.
func (g Generated) Files(types []world.Type) (map[string][]byte, error) {
	modules := map[string][]byte{}
	for _, t := range types {
		text, err := cairo.Contract(t)
		if err != nil {
			return nil, err
		}
		modules[cairosrc.Module(t.Name)] = text
	}
	files := map[string][]byte{filepath.Join(g.Dir, "Scarb.toml"): []byte(cairo.Manifest)}
	for name, text := range cairo.Project(modules) {
		files[filepath.Join(g.Dir, filepath.FromSlash(name))] = text
	}
	targets, err := g.Targets()
	if err != nil {
		return nil, err
	}
	for _, old := range targets {
		if modules[old.Name] == nil {
			files[filepath.Join(g.Dir, "src", old.Name+".cairo")] = nil
		}
	}
	classes, err := cairosrc.List(g.Classes, Extension)
	for _, name := range classes {
		if modules[name] == nil {
			files[filepath.Join(g.Classes, name+Extension)] = nil
		}
	}
	return files, err
}

// Targets returns one target for each contract that was generated.
func (g Generated) Targets() (targets []Target, err error) {
	modules, err := cairosrc.List(filepath.Join(g.Dir, "src"), ".cairo")
	for _, module := range modules {
		text, err := cairosrc.ReadGenerated(filepath.Join(g.Dir, "src", module+".cairo"))
		if err != nil {
			return nil, err
		}
		if module != "lib" && module != "storage" && text != nil {
			targets = append(targets, Target{moduleSource(module, text), filepath.Join(g.Classes, module+Extension)})
		}
	}
	return targets, err
}
