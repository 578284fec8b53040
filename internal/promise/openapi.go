package promise

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// OpenAPI lists each fact of a description on a line, after the keys that lead to it. Prose is no part of it.
//
// One more required parameter or request field breaks old clients, so each set of those is a single line.
// One more field in a response does not, so those have a line each.
func OpenAPI(description []byte) ([]string, error) {
	var document object
	if err := json.Unmarshal(description, &document); err != nil {
		return nil, err
	}
	f := &flattener{document: document, sent: map[string]bool{}}
	for path, operations := range child(document, "paths") {
		for method, operation := range operations.(object) {
			f.operation(path+" "+strings.ToUpper(method), operation.(object))
		}
	}
	for name, schema := range child(document, "components", "schemas") {
		f.flatten("schema "+name, schema, false)
	}
	delete(document, "paths")
	delete(child(document, "components"), "schemas")
	f.flatten("api", document, false)
	return f.lines, nil
}

type object = map[string]any

func child(o object, keys ...string) object {
	for _, key := range keys {
		o, _ = o[key].(object)
	}
	return o
}

type flattener struct {
	document object
	sent     map[string]bool // the schemas that requests hold
	lines    []string
}

func (f *flattener) operation(at string, operation object) {
	var required []any
	parameters, _ := operation["parameters"].([]any)
	for _, parameter := range parameters {
		parameter := parameter.(object)
		name := fmt.Sprint(parameter["in"], ":", parameter["name"])
		if parameter["required"] == true {
			required = append(required, name)
		}
		for _, key := range []string{"in", "name", "required"} {
			delete(parameter, key)
		}
		f.flatten(at+" "+name, parameter, false)
	}
	if child(operation, "requestBody")["required"] == true {
		required = append(required, "body")
	}
	f.demand(at, required)
	f.demands(at+" requestBody", operation["requestBody"])
	delete(operation, "parameters")
	f.flatten(at, operation, false)
}

// demands adds what each object in a request's body requires.
func (f *flattener) demands(at string, value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			f.demands(at, item)
		}
	case object:
		reference, _ := value["$ref"].(string)
		if name, found := strings.CutPrefix(reference, schemaPrefix); found && !f.sent[name] {
			f.sent[name] = true
			f.demands("schema "+name, child(f.document, "components", "schemas", name))
		}
		if value["type"] == "object" {
			required, _ := value["required"].([]any)
			f.demand(at, required)
		}
		for key, inner := range value {
			f.demands(at+" "+key, inner)
		}
	}
}

func (f *flattener) demand(at string, required []any) {
	names := each(slices.Values(required), func(name any) string { return fmt.Sprint(name) })
	slices.Sort(names)
	f.lines = append(f.lines, fmt.Sprint(at, " demands ", names))
}

const schemaPrefix = "#/components/schemas/"

var prose = []string{"description", "summary", "title", "example", "examples", "patternDescription", "tags"}

var limits = []string{
	"const", "enum", "exclusiveMaximum", "exclusiveMinimum", "maxItems", "maxLength", "maximum",
	"minItems", "minLength", "minimum", "multipleOf", "pattern", "uniqueItems",
}

// limitsOf names a schema's limits for the line of its type, so that a new limit changes a line.
func limitsOf(schema object) (text string) {
	for _, limit := range limits {
		if schema[limit] != nil {
			text += ", " + limit
		}
	}
	return text
}

// flatten adds a line for each leaf of value. If named, its keys are the names of fields, and not keywords.
func (f *flattener) flatten(at string, value any, named bool) {
	before := len(f.lines)
	switch value := value.(type) {
	case object:
		for key, inner := range value {
			switch {
			case named:
				f.flatten(at+"."+key, inner, false)
			case key == "properties":
				f.flatten(at, inner, true)
			case key == "type":
				f.lines = append(f.lines, fmt.Sprint(at, " type ", inner, limitsOf(value)))
			case !slices.Contains(prose, key):
				f.flatten(at+" "+key, inner, false)
			}
		}
	case []any:
		for _, item := range value {
			f.flatten(at, item, false)
		}
	default:
		text, _ := json.Marshal(value) // it came from JSON
		f.lines = append(f.lines, at+" "+strings.Replace(string(text), schemaPrefix, "", 1))
	}
	if len(f.lines) == before && !named {
		f.lines = append(f.lines, at)
	}
}
