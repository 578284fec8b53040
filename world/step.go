package world

import (
	"fmt"
	"reflect"
	"runtime"

	"github.com/tickproof/tickproof/internal/plan"
)

// A Step is a system, the result of [Each], [If] or [On], or a []Step, such as another game's Tick.
//
// A system is a top-level function. Each parameter is matched by type, and is a
// pointer where the system writes:
//
//	C, *C        a component of the entity, or a resource
//	ID           the entity's own id
//	[]C          a copy of every player's C, by seat
//	V            a second entity, if V embeds [Other]
//	*Spawner[B]  room in the pool whose kind has B's components
//
// It returns nothing or, over a pool, a [Fate]. Outside an Each, a system that
// names components runs for every entity that has them all.
type Step = any

// Each takes one entity of kind K through all the steps, then the next.
// If K is a [Bundle], every kind that embeds it is a K too.
// Arrays go by index, pools oldest first. Each does not nest.
func Each[K any](steps ...Step) Step {
	return plan.EachStep{Kind: reflect.TypeFor[K](), Steps: steps, Place: caller()}
}

// If runs the steps when the condition holds, and asks it once, before the first.
// A condition is a function of components and resources that returns a bool and writes nothing.
// A proof pays for the steps either way, unless sim.Rare comes before them.
func If(condition any, steps ...Step) Step {
	return plan.IfStep{Condition: condition, Steps: steps}
}

// On runs the steps when the component or resource E is not zero, and then zeroes it.
// That makes E an event: it needs no ranges and must be zero when a tick ends.
// The steps are taken to be rare.
func On[E comparable](steps ...Step) Step {
	return plan.OnStep{Event: reflect.TypeFor[E](), Steps: steps, Place: caller()}
}

// caller returns where a step is written, for the safety check's messages.
func caller() string {
	_, file, line, _ := runtime.Caller(2)
	return fmt.Sprintf("%s:%d", file, line)
}
