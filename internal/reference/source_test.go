package reference

import (
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/internal/subset"
)

// A source is a package's exported declarations, in the order of its files.
type source struct {
	types     []declaredType
	functions []function
}

type declaredType struct {
	*ast.TypeSpec
	file, doc string
}

type function struct {
	*ast.FuncDecl
	file string
}

// An entry is a row of a table.
type entry struct {
	Name, Doc     string
	Fields        string
	Reads, Writes string
}

// A section is the entries of one file.
type section struct {
	File    string
	Entries []entry
}

func add(sections []section, file string, e entry) []section {
	if len(sections) == 0 || sections[len(sections)-1].File != file {
		sections = append(sections, section{File: file})
	}
	last := &sections[len(sections)-1]
	last.Entries = append(last.Entries, e)
	return sections
}

func readSource(t *testing.T, pkg string) (s source) {
	paths, err := filepath.Glob(root + pkg + "/*.go")
	require.NoError(t, err)
	compiled := build.Default // the tag hides second bodies that are only faster
	compiled.BuildTags = []string{subset.BuildTag}
	for _, path := range paths {
		built, err := compiled.MatchFile(filepath.Split(path))
		require.NoError(t, err)
		if !built || strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		require.NoError(t, err)
		for _, decl := range file.Decls {
			s.declare(filepath.Base(path), decl)
		}
	}
	return s
}

func (s *source) declare(file string, decl ast.Decl) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if decl.Name.IsExported() {
			s.functions = append(s.functions, function{decl, file})
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			if spec, ok := spec.(*ast.TypeSpec); ok && spec.Name.IsExported() {
				s.types = append(s.types, declaredType{spec, file, prose(spec.Name.Name, decl.Doc)})
			}
		}
	}
}

var (
	qualifier = regexp.MustCompile(`\b(c|components)\.`)
	docLink   = regexp.MustCompile(`\[([A-Z][\w.]*)\]`)
)

// prose returns a doc comment's first paragraph for a table's cell, less the name that starts it.
func prose(name string, doc *ast.CommentGroup) string {
	text, _, _ := strings.Cut(doc.Text(), "\n\n")
	text = strings.Join(strings.Fields(text), " ")
	if before, found := strings.CutSuffix(text, ":"); found { // it led to an example
		text = before + "."
	}
	text = regexp.MustCompile(`^(An? )?`+name+` (is |are )?`).ReplaceAllString(text, "")
	return strings.NewReplacer("|", `\|`, "*", `\*`).Replace(docLink.ReplaceAllString(text, "`$1`"))
}

func typeName(e ast.Expr) string { return qualifier.ReplaceAllString(types.ExprString(e), "") }

func (f function) doc() string { return prose(f.Name.Name, f.Doc) }

func (f function) signature() string {
	name := f.Name.Name
	if f.Recv != nil {
		name = strings.TrimPrefix(typeName(f.Recv.List[0].Type), "*") + "." + name
	}
	return name + strings.TrimPrefix(typeName(f.Type), "func")
}

// helpers lists the types and functions of some files.
func (s source) helpers(files ...string) (sections []section) {
	for _, file := range files {
		for _, t := range s.types {
			if t.file == file {
				sections = add(sections, file, entry{Name: t.Name.Name, Doc: t.doc})
			}
		}
		for _, f := range s.functions {
			if f.file == file {
				sections = add(sections, file, entry{Name: f.signature(), Doc: f.doc()})
			}
		}
	}
	return sections
}

func (s source) fieldsOf(name string) []*ast.Field {
	if i := slices.IndexFunc(s.types, func(t declaredType) bool { return t.Name.Name == name }); i >= 0 {
		if fields, ok := s.types[i].Type.(*ast.StructType); ok {
			return fields.Fields.List
		}
	}
	return nil
}

// code lists names in backquotes.
func code(names ...string) string {
	if len(names) == 0 {
		return ""
	}
	return "`" + strings.Join(names, "`, `") + "`"
}
