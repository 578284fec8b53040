package replay

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tickproof/tickproof/world"
)

// Values are a part of the state at a tick.
type Values struct {
	Tick   int     `json:"tick"`
	Of     string  `json:"of"`
	Fields []Field `json:"fields"`
}

// A Field is one integer or boolean, exactly as the state holds it.
type Field struct {
	Path      string `json:"path" doc:"Such as Players[0].Position.X."`
	Component string `json:"component"`
	Type      string `json:"type" doc:"bool, int32 and so on."`
	Value     int64  `json:"value" doc:"0 or 1 for a bool. A player's input is the one that led to the tick."`
}

func (r *round) values(tick int, of string) (Values, error) {
	m, err := r.at(tick)
	if err != nil {
		return Values{}, err
	}
	d, all := r.description, r.withInputs(m.Values(), tick)
	out, absent := Values{Tick: tick, Of: of}, false
	for i, f := range d.Fields {
		if !within(f.Path, of) {
			continue
		}
		if !inPlay(d, all, m.Round(), f.Path) {
			absent = true
			continue
		}
		out.Fields = append(out.Fields, Field{Path: f.Path, Component: f.Component, Type: f.Type, Value: all[i]})
	}
	switch {
	case out.Fields != nil:
		return out, nil
	case absent:
		return out, huma.Error404NotFound(fmt.Sprintf("%s is not in play at tick %d", of, tick))
	}
	return out, huma.Error404NotFound(fmt.Sprintf("the state of %s has no %.80q; name a field by its path, such as %s[0]", d.Name, of, d.Kinds[0].Name))
}

// withInputs fills in what a machine leaves out. Input fields come seat by seat, as in a row.
func (r *round) withInputs(values []int64, tick int) []int64 {
	next := 0
	for i, f := range r.description.Fields {
		if f.Role != world.RoleInput {
			continue
		}
		if values[i] = min(max(0, f.Min), f.Max); tick > 0 {
			values[i] = r.rows[tick-1][next]
		}
		next++
	}
	return values
}

// within reports whether a path is a part, or leads into it.
func within(path, part string) bool {
	rest, found := strings.CutPrefix(path, part)
	return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// inPlay reports whether a field belongs to neither an empty seat nor a pool's empty slot.
func inPlay(d *world.Description, values []int64, round world.Round, path string) bool {
	for k, kind := range d.Kinds {
		rest, found := strings.CutPrefix(path, kind.Name+"[")
		if !found {
			continue
		}
		digits, _, _ := strings.Cut(rest, "]")
		index, _ := strconv.ParseInt(digits, 10, 64) // the description wrote them
		if k == 0 {
			return index < int64(round.Players)
		}
		for i := 0; kind.Pool && i < len(d.Fields); i++ {
			if length, ok := strings.CutPrefix(d.Fields[i].Path, kind.Name); ok && length == ".Len" {
				return index < values[i]
			}
		}
	}
	return true
}
