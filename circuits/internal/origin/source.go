package origin

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const hashDigits = 16

// Hashes returns a hash of each named declaration of the package in a folder. A method's name is
// "Type.Method". Comments, layout and the file that a declaration is in make no difference.
func Hashes(dir string, names []string) (map[string]string, error) {
	paths, err := sourceFiles(dir)
	if err != nil {
		return nil, err
	}
	texts := map[string][]string{} // several, if build constraints choose among them
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		file, _ := parser.ParseFile(token.NewFileSet(), path, source, parser.SkipObjectResolution) // one that does not parse is in no build
		declarations(file, func(name string, place int, node ast.Node) {
			if from, to := int(node.Pos()-file.FileStart), int(node.End()-file.FileStart); slices.Contains(names, name) && from <= to && to <= len(source) {
				texts[name] = append(texts[name], tokens(source[from:to], place))
			}
		})
	}
	hashes := map[string]string{}
	for name, parts := range texts {
		slices.Sort(parts)
		hashes[name] = fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(parts, "\n"))))[:hashDigits]
	}
	return hashes, nil
}

func sourceFiles(dir string) (paths []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		name := entry.Name()
		if !entry.IsDir() && strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && strings.IndexAny(name, "._") != 0 {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths, err
}

// declarations visits the code behind each top-level name, with its place in a group.
// A constant with no value has that of the last one with any.
func declarations(file *ast.File, visit func(name string, place int, node ast.Node)) {
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			visit(funcName(decl), 0, decl)
		case *ast.GenDecl:
			var valued *ast.ValueSpec
			for i, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.TypeSpec:
					visit(spec.Name.Name, 0, spec)
				case *ast.ValueSpec:
					if valued == nil || decl.Tok == token.VAR || len(spec.Values) > 0 {
						valued = spec
					}
					for n, name := range spec.Names {
						if len(valued.Values) != len(spec.Names) {
							visit(name.Name, i, valued)
							continue
						}
						if visit(name.Name, i, valued.Values[n]); valued.Type != nil {
							visit(name.Name, i, valued.Type)
						}
					}
				}
			}
		}
	}
}

func funcName(decl *ast.FuncDecl) string {
	if decl.Recv != nil {
		for node := range ast.Preorder(decl.Recv) {
			if id, ok := node.(*ast.Ident); ok && !slices.Contains(decl.Recv.List[0].Names, id) {
				return id.Name + "." + decl.Name.Name
			}
		}
	}
	return decl.Name.Name
}

// tokens returns code without its comments, its spacing, and the separators that only a line break calls for.
func tokens(code []byte, place int) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), code, nil, 0)
	var text strings.Builder
	var separator string
	for {
		_, kind, literal := s.Scan()
		switch kind {
		case token.EOF:
			return text.String()
		case token.COMMA, token.SEMICOLON:
			separator = kind.String()
			continue
		case token.RBRACE, token.RPAREN, token.RBRACK:
			separator = ""
		}
		if literal == "iota" {
			literal = fmt.Sprint("iota=", place)
		}
		text.WriteString(separator + kind.String() + literal + " ")
		separator = ""
	}
}
