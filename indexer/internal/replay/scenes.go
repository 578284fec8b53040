package replay

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/tickproof/tickproof/world"
)

// A response ends with the scene that takes it to either of the first two limits.
const (
	maxBytes      = 1 << 20 // of its tables
	maxParts      = 100_000 // figures and shapes drawn, new or not
	maxSceneParts = 50_000
	maxSceneBytes = 8 << 20
)

// Scenes are those of consecutive ticks. What is the same in several of them is listed once.
type Scenes struct {
	From    int            `json:"from" doc:"The first frame's tick."`
	Frames  []Frame        `json:"frames"`
	Stages  []world.Scene  `json:"stages" doc:"Scenes without their figures."`
	Figures []PackedFigure `json:"figures"`
	Shapes  []world.Shape  `json:"shapes"`
}

// A Frame is one tick's scene.
type Frame struct {
	Stage   int  `json:"stage,omitzero" doc:"An index into stages."`
	Figures Runs `json:"figures,omitzero" doc:"Pairs of an index into figures and a count."`
}

// A PackedFigure is a [world.Figure] whose shapes are in the table.
type PackedFigure struct {
	world.Figure
	Shapes Runs `json:"shapes,omitzero" doc:"Pairs of an index into shapes and a count."`
}

// Runs are pairs of an index into a table and a count. A table is in order of first
// appearance, so whatever stays as it was takes one pair, however much of it there is.
type Runs []int

func (r *Runs) add(index int) {
	if n := len(*r); n > 0 && (*r)[n-2]+(*r)[n-1] == index {
		(*r)[n-1]++
	} else {
		*r = append(*r, index, 1)
	}
}

// A table lists values once each.
type table[T any] struct {
	values  []T
	indices map[string]int // by JSON
	bytes   int
}

func (t *table[T]) index(value T) int {
	key, _ := json.Marshal(value) // numbers and text always encode
	i, known := t.indices[string(key)]
	if !known {
		if t.indices == nil {
			t.indices = map[string]int{}
		}
		i, t.values, t.bytes = len(t.values), append(t.values, value), t.bytes+len(key)
		t.indices[string(key)] = i
	}
	return i
}

// A packer gathers scenes into tables.
type packer struct {
	frames  []Frame
	stages  table[world.Scene]
	figures table[PackedFigure]
	shapes  table[world.Shape]
	parts   int

	last    []*world.Figure // of the scene before
	indices []int           // theirs
}

func (p *packer) add(scene world.Scene) {
	var frame Frame
	indices := make([]int, len(scene.Figures))
	for i, figure := range scene.Figures {
		if i < len(p.last) && reflect.DeepEqual(figure, p.last[i]) { // most are, and this is quicker than the tables
			indices[i] = p.indices[i]
		} else {
			indices[i] = p.figure(figure)
		}
		frame.Figures.add(indices[i])
	}
	p.last, p.indices, p.parts = scene.Figures, indices, p.parts+parts(scene)
	scene.Figures = nil
	frame.Stage = p.stages.index(scene)
	p.frames = append(p.frames, frame)
}

func (p *packer) figure(figure *world.Figure) int {
	packed := PackedFigure{Figure: *figure}
	packed.Figure.Shapes = nil
	for _, shape := range figure.Shapes {
		packed.Shapes.add(p.shapes.index(shape))
	}
	return p.figures.index(packed)
}

func (p *packer) bytes() int { return p.stages.bytes + p.figures.bytes + p.shapes.bytes }

func parts(scene world.Scene) int {
	n := len(scene.Figures)
	for _, figure := range scene.Figures {
		n += len(figure.Shapes)
	}
	return n
}

// scenes draws up to count ticks. It stops before one that cannot be drawn, unless that is the first.
func (r *round) scenes(from, count int) (Scenes, error) {
	m, err := r.at(from)
	if err != nil {
		return Scenes{}, err
	}
	var p packer
	for tick := from; ; tick++ {
		scene, err := r.draw(m, tick)
		if err != nil && tick == from {
			return Scenes{}, err
		} else if err != nil {
			break
		}
		p.add(scene)
		if len(p.frames) == count || tick == len(r.rows) || p.parts >= maxParts || p.bytes() >= maxBytes {
			break
		}
		m.Step(r.rows[tick])
	}
	return Scenes{From: from, Frames: p.frames, Stages: p.stages.values, Figures: p.figures.values, Shapes: p.shapes.values}, nil
}

// draw returns a scene that is fit to send.
func (r *round) draw(m world.Machine, tick int) (scene world.Scene, err error) {
	drawn := true
	err = guarded(func() error {
		scene, drawn = m.Scene()
		return check(scene)
	})
	switch name := r.description.Name; {
	case !drawn:
		return scene, huma.Error409Conflict(name + " does not say how to draw itself; give its world.Game a Draw function")
	case err != nil:
		return scene, huma.Error409Conflict(fmt.Sprintf("tick %d: the Draw function of %s has a bug: %v", tick, name, err))
	}
	return scene, nil
}

func check(scene world.Scene) error {
	switch {
	case scene.View.W <= 0 || scene.View.H <= 0:
		return fmt.Errorf("its View is %d by %d; give it a width and a height", scene.View.W, scene.View.H)
	case slices.Contains(scene.Figures, nil):
		return errors.New("one of its Figures is nil; use Scene.Add")
	case parts(scene) > maxSceneParts:
		return fmt.Errorf("it draws %d figures and shapes, and the limit is %d; draw fewer", parts(scene), maxSceneParts)
	}
	size := 0
	for _, figure := range scene.Figures {
		for _, shape := range figure.Shapes {
			size += 4*len(shape.At) + len(shape.Text)
		}
	}
	if size > maxSceneBytes {
		return fmt.Errorf("its points and text take more than %d MiB, the limit; draw less", maxSceneBytes>>20)
	}
	return nil
}
