package subset

import (
	"fmt"
	"go/ast"
)

// NumberedWinners returns a warning for each place where a package sets Round.Winner to a bare number.
// Go takes that for a world.ID, but its author most often means a seat, and the wrong player then wins.
func (s *Source) NumberedWinners(path string) (warnings []error) {
	p := s.packages[path]
	isWinner := func(e ast.Expr) bool {
		name, _ := e.(*ast.Ident)
		if field, ok := e.(*ast.SelectorExpr); ok {
			name = field.Sel
		}
		used := p.TypesInfo.Uses[name]
		return used != nil && used.Name() == "Winner" && used.Pkg() != nil && used.Pkg().Path() == Toolkit+"world"
	}
	look := func(target, value ast.Expr) {
		if number, ok := ast.Unparen(value).(*ast.BasicLit); ok && isWinner(target) {
			warnings = append(warnings, fmt.Errorf("%s: Round.Winner is a world.ID and no seat: 0 is a draw, and 1 is seat 0; "+
				"for seat %s write world.Seat(%[2]s), and for a draw world.None", s.Position(number.Pos()), number.Value))
		}
	}
	for _, file := range p.Syntax {
		for node := range ast.Preorder(file) {
			switch n := node.(type) {
			case *ast.AssignStmt:
				for i, value := range n.Rhs {
					look(n.Lhs[i], value)
				}
			case *ast.KeyValueExpr:
				look(n.Key, n.Value)
			}
		}
	}
	return warnings
}
