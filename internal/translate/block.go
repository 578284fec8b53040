package translate

import (
	"slices"

	"github.com/tickproof/tickproof/internal/cairosrc"
)

type code = cairosrc.Code

func text(s string) code      { return cairosrc.Text(s) }
func join(parts ...code) code { return cairosrc.Join(parts...) }

// A block is Cairo statements.
type block []statement

// A statement is a comment, a line of code, or blocks with a head before each.
type statement struct {
	comment string
	code    code
	arms    []arm

	isChoice bool  // the arms are those of an if
	returns  code  // the value, if it is a return
	instead  block // says the same in shorter lines
}

type arm struct {
	head code
	body block
}

func (b block) lines(indent string) (lines []string) {
	for _, s := range b {
		lines = append(lines, cairosrc.Comment(indent+"//", s.comment)...)
		if s.instead != nil && len(indent+s.code.String()) > cairosrc.MaxLine {
			lines = append(lines, s.instead.lines(indent)...)
		} else if s.code != nil {
			lines = append(lines, s.code.Lines(indent)...)
		}
		for i, a := range s.arms {
			if i > 0 {
				a.head = join(text("} else"), a.head)
			}
			if !slices.ContainsFunc(a.body, statement.isCode) { // the formatter would run an empty block into what follows
				a.body = append(a.body, statement{code: text("()")})
			}
			lines = slices.Concat(lines, join(a.head, text(" {")).Lines(indent), a.body.lines(indent+cairosrc.Indent))
		}
		if s.arms != nil {
			lines = append(lines, indent+"}")
		}
	}
	return lines
}

func (s statement) isCode() bool { return s.code != nil || s.arms != nil }

func (f *pass) emit(c code) { f.out = append(f.out, statement{code: c}) }

func (f *pass) emitBlock(head code, body block) {
	f.out = append(f.out, statement{arms: []arm{{head, body}}})
}

// capture returns the statements that write emits, in place of emitting them.
func (f *pass) capture(write func()) block {
	outer := f.out
	f.out = nil
	write()
	captured := f.out
	f.out = outer
	return captured
}

// scoped frees the names that write takes. No name hides another, so Cairo's blocks need not follow Go's.
func (f *pass) scoped(write func() (ends bool)) (ends bool) {
	defer func(live int) { f.live = f.live[:live] }(len(f.live))
	return write()
}

// nested returns the block that write emits, and whether its end is never reached.
func (f *pass) nested(write func() (ends bool)) (body block, ends bool) {
	body = f.capture(func() { ends = f.scoped(write) })
	return body, ends
}
