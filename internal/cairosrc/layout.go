package cairosrc

import (
	"go/token"
	"slices"
	"strings"
)

// MaxLine is the longest line that cairo-format leaves whole.
const MaxLine = 100

// Indent is one level of indentation.
const Indent = "    "

// Code is an expression or a statement, with the places where cairo-format would break it.
//
// The formatter breaks a long line at all its gaps of the lowest rank. A group hides the gaps
// inside it until no other is left, and groups are opened by rank, and then from the left.
type Code []part

type part struct {
	text  string // of a gap, what stands there if the line goes on
	rank  int    // 0 for plain text
	group Code
	gap   gapKind
	comma bool // a line that ends here gains one
	binds int  // the precedence of an operator
}

type gapKind int

const (
	hangs     gapKind = iota + 1 // the lines after the first are indented
	encloses                     // all but the first and the last are
	separates                    // none is
	fills                        // none is, and each is as long as fits
)

// Text is code that is never broken.
func Text(text string) Code { return Code{{text: text}} }

// Join puts code end to end.
func Join(parts ...Code) Code { return slices.Concat(parts...) }

func group(rank int, parts ...Code) Code { return Code{{rank: rank, group: Join(parts...)}} }

func gap(kind gapKind, rank int, text string) Code { return Code{{text: text, rank: rank, gap: kind}} }

const inner = 5 // the rank of most groups, and of the gaps between a list's items

// list is items between brackets, with a padding inside those while it is on one line.
func list(rank int, between gapKind, padding string, lastComma bool, items []Code) Code {
	if len(items) == 0 {
		return nil
	}
	all := items[0]
	for _, item := range items[1:] {
		all = Join(all, Text(","), gap(between, inner, " "), item)
	}
	return Join(gap(encloses, rank, padding), group(inner, all), Code{{text: padding, rank: rank, gap: encloses, comma: lastComma}})
}

// Call is function(arguments).
func Call(function string, arguments ...Code) Code {
	groups := make([]Code, len(arguments))
	for i, argument := range arguments {
		groups[i] = group(inner, argument)
	}
	return Join(Text(function), group(inner, Text("("), list(3, separates, "", true, groups), Text(")")))
}

// Member is c.member, where that may be a [Call].
func (c Code) Member(member Code) Code { return Join(c, gap(hangs, 16, ""), Text("."), member) }

// Paren is (c).
func (c Code) Paren() Code { return group(inner, Text("("), c, Text(")")) }

// Binary is a comparison, a logical operator, or a range.
func Binary(a Code, operator string, b Code) Code {
	switch operator {
	case "&&":
		return Join(a, gap(hangs, 11, " "), Code{{text: "&& ", binds: token.LAND.Precedence()}}, b)
	case "||":
		return Join(a, gap(hangs, 12, " "), Code{{text: "|| ", binds: token.LOR.Precedence()}}, b)
	case "..":
		return Join(a, gap(hangs, 7, ""), Text(".."), b)
	}
	return Join(a, Code{{text: " " + operator + " ", binds: token.EQL.Precedence()}}, b)
}

// Precedence is that of the code's loosest operator, as package token counts.
func (c Code) Precedence() int {
	loosest := token.HighestPrec
	for _, p := range c {
		if p.binds != 0 {
			loosest = min(loosest, p.binds)
		}
	}
	return loosest
}

// Tuple is (a, b) of values, patterns or types. One item is itself.
func Tuple(items ...Code) Code {
	if len(items) == 1 {
		return items[0]
	}
	return group(inner, Text("("), list(2, separates, "", true, items), Text(")"))
}

// Struct is Name { members }.
func Struct(name string, members []Code) Code {
	return Join(Text(name), group(inner, Text(" {"), list(3, separates, " ", true, members), Text("}")))
}

// Array is [items].
func Array(items []Code) Code {
	return group(inner, Text("["), list(2, fills, "", len(items) > 1, items), Text("]"))
}

// Repeat is [item; count].
func Repeat(item Code, count string) Code {
	return group(inner, Text("["), list(2, fills, "", false, []Code{item}), Text(";"), gap(hangs, 1, " "), Text(count+"]"))
}

func equals() Code { return Join(Text(" ="), gap(hangs, 17, " ")) }

// Let is the statement let pattern = value.
func Let(pattern, value Code) Code {
	return Join(Text("let "), group(11, pattern), group(10, equals()), group(9, value), Text(";"))
}

// Assign is the statement target = value.
func Assign(target, value Code) Code { return Join(target, equals(), value, Text(";")) }

// Signature is fn name(parameters) -> results.
func Signature(name string, parameters, results []Code) Code {
	c := Join(Text("fn "+name+"("), list(2, separates, "", true, parameters), Text(")"))
	if len(results) > 0 {
		c = Join(c, Text(" -> "), Tuple(results...))
	}
	return c
}

// String returns the code on one line.
func (c Code) String() string {
	var line strings.Builder
	for _, p := range c {
		line.WriteString(p.text + p.group.String())
	}
	return line.String()
}

// Lines breaks the code to fit.
func (c Code) Lines(indent string) []string {
	if line := indent + c.String(); len(line) <= MaxLine {
		return []string{line}
	}
	if gaps := c.lowest(func(p part) bool { return p.gap != 0 }); gaps != nil {
		return c.breakAt(gaps, indent)
	}
	groups := c.lowest(func(p part) bool { return p.group != nil })
	if groups == nil {
		return []string{indent + c.String()}
	}
	return Join(c[:groups[0]], c[groups[0]].group, c[groups[0]+1:]).Lines(indent)
}

// lowest returns where the parts of the lowest rank are, among those that match.
func (c Code) lowest(match func(part) bool) (at []int) {
	for i, p := range c {
		switch {
		case !match(p):
		case at == nil || p.rank < c[at[0]].rank:
			at = []int{i}
		case p.rank == c[at[0]].rank:
			at = append(at, i)
		}
	}
	return at
}

func (c Code) breakAt(gaps []int, indent string) (lines []string) {
	kind := c[gaps[0]].gap
	if kind == fills {
		for len(gaps) > 1 && len(indent+c[:gaps[1]].String()) <= MaxLine {
			gaps = gaps[1:]
		}
		gaps = gaps[:1]
	}
	start := 0
	for i, end := range append(gaps, len(c)) {
		line, deeper := c[start:end], ""
		if end < len(c) && c[end].comma {
			line = Join(line, Text(","))
		}
		if i > 0 && (kind == hangs || kind == encloses && end < len(c)) {
			deeper = Indent
		}
		lines, start = append(lines, line.Lines(indent+deeper)...), end+1
	}
	return lines
}

// Comment returns the lines of a comment whose lines start with a prefix. It keeps the paragraphs, and fills them.
func Comment(prefix, text string) (lines []string) {
	for i, paragraph := range strings.Split(strings.TrimSpace(text), "\n\n") {
		if i > 0 {
			lines = append(lines, prefix)
		}
		if !strings.HasPrefix(paragraph, "\t") { // an example keeps its lines
			paragraph = strings.ReplaceAll(paragraph, "\n", " ")
		}
		for line := range strings.Lines(paragraph) {
			for j, word := range strings.Fields(line) {
				if j == 0 || len(lines[len(lines)-1])+1+len(word) > MaxLine {
					lines = append(lines, prefix)
				}
				lines[len(lines)-1] += " " + word
			}
		}
	}
	return lines
}
