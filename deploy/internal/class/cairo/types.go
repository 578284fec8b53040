package cairo

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tickproof/tickproof/internal/cairosrc"
	"github.com/tickproof/tickproof/world"
)

const (
	maxLine   = 100    // cairo-format's
	maxWeight = 10_500 // past which a class might not fit Starknet, if it moved its arrays whole
)

// taken are the names that a component's module needs for other things than structs.
var taken = strings.Fields(`Array ContractAddress Copy Default Drop Err Flat Leaf None Ok Option Result Self Serde Some Span
	T TState Value ValueSerde`)

var scalars = map[string]string{
	"bool": "bool",
	"int8": "i8", "int16": "i16", "int32": "i32", "int64": "i64", "int": "i64",
	"uint8": "u8", "uint16": "u16", "uint32": "u32", "uint64": "u64", "uint": "u64",
}

func scalar(t world.Type) (name string, ok bool) {
	name, ok = scalars[t.Name]
	return name, ok && t.Members == nil
}

func leaves(t world.Type) (n int) {
	if _, ok := scalar(t); ok {
		return 1
	}
	if t.Element != nil {
		return t.Len * leaves(*t.Element)
	}
	for _, m := range t.Members {
		n += leaves(m.Type)
	}
	return n
}

// weight is about in proportion to the size of a type's class. The code for each part moves the
// whole part a few times, at an instruction a leaf.
func weight(t world.Type) int {
	sum := leaves(t)
	if t.Element != nil {
		sum += weight(*t.Element)
	}
	for _, m := range t.Members {
		sum += weight(m.Type)
	}
	return sum
}

// A module collects the structs of one type.
type module struct {
	long           bool // its arrays are storage's Long
	names          cairosrc.Scope
	declared       map[string]string // the name of each struct, by its Go name and its members
	structs, impls []string
}

// A member is named and typed in Cairo.
type member struct{ name, kind string }

// typeOf returns a type as Cairo writes it.
func (m *module) typeOf(t world.Type) (string, error) {
	if name, ok := scalar(t); ok {
		return name, nil
	}
	if t.Element == nil {
		return m.declare(t)
	}
	if leaves(t) == 0 {
		return "()", nil
	}
	element, err := m.typeOf(*t.Element)
	if m.long {
		return fmt.Sprintf("crate::storage::Long<%s, %d>", element, t.Len), err
	}
	return fmt.Sprintf("[%s; %d]", element, t.Len), err
}

// declare adds a struct, unless the module has it already, and returns its name.
func (m *module) declare(t world.Type) (string, error) {
	if t.Members == nil && !strings.ContainsAny(t.Name, ".{") {
		return "", fmt.Errorf("a contract cannot hold a %s; use integers, booleans, structs and arrays", t.Name)
	}
	var members []member
	var names cairosrc.Scope
	for _, field := range t.Members {
		kind, err := m.typeOf(field.Type)
		if err != nil {
			return "", err
		}
		members = append(members, member{names.Claim(cairosrc.MemberName(field.Name), "_"), kind})
	}
	key := fmt.Sprint(t.Name, members)
	if _, ok := m.declared[key]; !ok {
		name := m.names.ClaimType(cairosrc.TypeName(t.Name))
		m.declared[key] = name
		m.structs = append(m.structs, item(structText(name, members)))
		m.impls = append(m.impls, item(implText(m.names.Claim("Flat"+name, ""), name, members)))
	}
	return m.declared[key], nil
}

// item puts a blank line before an item. If the formatter would break one of its lines,
// it is told to pass over the item, and then it allows no blank line.
func item(text string) string {
	if slices.ContainsFunc(strings.Split(text, "\n"), func(line string) bool { return len(line) > maxLine }) {
		return "#[cairofmt::skip]\n" + text
	}
	return "\n" + text
}

// block has a line for each member. Its format takes the member's name and its type.
func block(indent, format string, members []member) string {
	if len(members) == 0 {
		return "{}"
	}
	text := "{\n"
	for _, m := range members {
		text += indent + "    " + fmt.Sprintf(format, m.name, m.kind) + "\n"
	}
	return text + indent + "}"
}

func structText(name string, members []member) string {
	return "#[derive(Copy, Drop)]\npub struct " + name + " " + block("", "pub %s: %s,", members) + "\n"
}

func implText(impl, name string, members []member) string {
	return fmt.Sprintf(`impl %[1]s of Flat<%[2]s> {
    fn describe(ref leaves: Array<Leaf>) %[3]s

    #[inline(always)]
    fn write(value: %[2]s, ref felts: Array<felt252>) %[4]s

    #[inline(always)]
    fn read(ref felts: Span<felt252>) -> Option<%[2]s> {
        %[5]s
        Some(value)
    }
}
`, impl, name, block("    ", "Flat::<%[2]s>::describe(ref leaves);", members),
		block("    ", "Flat::write(value.%[1]s, ref felts);", members), construction(name, members))
}

// construction reads a struct's members: on one line, on a line of their own, or on one each.
func construction(name string, members []member) string {
	const indent, read = "        ", "%[1]s: Flat::read(ref felts)?,"
	start, reads := "let value = "+name+" ", make([]string, len(members))
	for i, m := range members {
		reads[i] = fmt.Sprintf(read, m.name)
	}
	list := strings.Join(reads, " ")
	if line := start + "{ " + strings.TrimSuffix(list, ",") + " };"; list != "" && len(indent+line) <= maxLine {
		return line
	}
	if line := indent + "    " + list; list != "" && len(line) <= maxLine {
		return start + "{\n" + line + "\n" + indent + "};"
	}
	return start + block(indent, read, members) + ";"
}
