package plan

import (
	"fmt"
	"go/token"
	"net/url"
	"path"
	"reflect"
	"runtime"
	"strings"
)

// String returns the function's name as code would write it, such as "systems.Gravity".
func (f Func) String() string { return path.Base(f.Package) + "." + f.Name }

func (f Func) place() string { return fmt.Sprintf("%s:%d: %v", f.File, f.Line, f) }

// FuncOf refuses all but a plain top-level function, since generated code must call it by name.
func FuncOf(step any) (Func, error) {
	value := reflect.ValueOf(step)
	if value.Kind() != reflect.Func {
		return Func{}, fmt.Errorf("a %T is not a step; list a function, or world.Each, world.If or world.On", step)
	}
	if value.IsNil() {
		return Func{}, fmt.Errorf("a step is a nil %T; list a top-level function", step)
	}
	frame := outermost(value.Pointer())
	symbol, _, generic := strings.Cut(frame.Function, "[")
	folder, base := path.Split(symbol)
	pkg, name, _ := strings.Cut(base, ".")
	if plain, err := url.PathUnescape(pkg); err == nil { // the linker escapes the dots in a package's name
		pkg = plain
	}
	fn := Func{Value: value, Package: folder + pkg, Name: name, File: frame.File, Line: frame.Line}
	if generic || !token.IsIdentifier(name) || fn.Package == "reflect" {
		return fn, fmt.Errorf("%s is a closure, a method or a generic function; write a plain top-level function, and keep its settings in a component or resource", fn.place())
	}
	if value.Type().IsVariadic() {
		return fn, fmt.Errorf("%s is variadic; take a slice", fn.place())
	}
	return fn, nil
}

// outermost returns the frame of the function that starts at an address. In WebAssembly,
// the address may also belong to a call inlined there, which runtime.FuncForPC would name instead.
func outermost(entry uintptr) runtime.Frame {
	// The runtime takes return addresses, and lists the callers of inlined code only if another address follows.
	frames := runtime.CallersFrames([]uintptr{entry + 1, 0})
	for {
		if frame, more := frames.Next(); frame.Func != nil || !more {
			return frame
		}
	}
}
