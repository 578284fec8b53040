package starknet_test

import (
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/deploy/internal/class"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/internal/cairosrc"
	"github.com/tickproof/tickproof/internal/felts"
	"github.com/tickproof/tickproof/internal/plan"
	"github.com/tickproof/tickproof/systems"
	"github.com/tickproof/tickproof/terms"
)

// translatedLibrary is every system that has a class. A test holds it to the index.
var translatedLibrary = []any{
	systems.Accelerate, systems.Age, systems.Alive, systems.Burn, systems.Cling, systems.CloseZone, systems.Collect,
	systems.Collide, systems.Confine, systems.CoolWeapon, systems.Crash, systems.Credit, systems.Decide, systems.Disarm,
	systems.EndGrace, systems.Face, systems.FlightFriction, systems.Gravity, systems.Halt, systems.Hurt, systems.Jump,
	systems.Land, systems.LastAlive, systems.LastWithLives, systems.Linger, systems.Lingering, systems.LoseLife, systems.Move,
	systems.Muzzle, systems.NearDepot, systems.Over, systems.Playing, systems.PullTrigger, systems.RandomMove, systems.Ready,
	systems.RefillJumps, systems.RememberButtons, systems.Restock, systems.Run, systems.Sense, systems.Slide, systems.SpendAmmo,
	systems.Spent, systems.Splash, systems.SuddenDeath, systems.SurfaceFriction, systems.TimeUp, systems.TopScoreWins,
	systems.Travel, systems.Vulnerable, systems.WallDrag, systems.WearOff, systems.ZoneBurns,
}

func systemName(t *testing.T, system any) string {
	f, err := plan.FuncOf(system)
	require.NoError(t, err)
	return f.String()
}

// A systemTwin is a Go function beside its contract.
type systemTwin struct {
	componentNode
	address terms.Felt
	native  reflect.Value
}

func (n componentNode) twin(t *testing.T, system any, c *class.Class, needs ...terms.Felt) systemTwin {
	sender := n.node.Sender(n.games[0])
	_, err := sender.Declare(t.Context(), c)
	require.NoError(t, err)
	address, call := node.Deployment(c.Hash, terms.Felt{}, append([]terms.Felt{terms.NewFelt(uint64(len(needs)))}, needs...))
	_, err = sender.Invoke(t.Context(), call)
	require.NoError(t, err)
	return systemTwin{n, address, reflect.ValueOf(system)}
}

// systemNumbers are the sorts of value that a case is made of: those of play, small ones, those at an edge, and any.
var systemNumbers = []func(r *rand.Rand, bits int) uint64{
	func(r *rand.Rand, _ int) uint64 { return r.Uint64N(4) },
	func(r *rand.Rand, _ int) uint64 { return r.Uint64N(4) + r.Uint64N(2)*r.Uint64N(9) },
	func(r *rand.Rand, _ int) uint64 { return r.Uint64N(1 + 1<<r.IntN(13)) },
	func(r *rand.Rand, _ int) uint64 { return r.Uint64N(16) - 3 },
	func(r *rand.Rand, bits int) uint64 { return r.Uint64N(2)<<(bits-1) + r.Uint64N(3) - 1 },
	func(r *rand.Rand, bits int) uint64 {
		return uint64(int64(r.Uint64()) >> (64 - bits + r.IntN(2)*r.IntN(bits)))
	},
}

// systemFill gives a value random integers and booleans. A torture.Case takes any value, since it picks the code to run.
func systemFill(r *rand.Rand, v reflect.Value, number func(bits int) uint64) {
	switch v = reflect.NewAt(v.Type(), unsafe.Pointer(v.UnsafeAddr())).Elem(); {
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		systemFill(r, v.Elem(), number)
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			systemFill(r, field, number)
		}
	case v.Kind() == reflect.Slice:
		v.Grow(4)
		v.Set(v.Slice(0, r.IntN(5)))
		fallthrough
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			systemFill(r, v.Index(i), number)
		}
	case v.Kind() == reflect.Bool:
		v.SetBool(r.IntN(2) == 0)
	case v.Type().String() == "torture.Case":
		v.SetUint(r.Uint64())
	case v.CanInt():
		v.SetInt(int64(number(v.Type().Bits())))
	default:
		v.SetUint(number(v.Type().Bits()))
	}
}

// systemFelts lays a value out as the docs say.
func systemFelts(v reflect.Value) (data []terms.Felt) {
	n := new(big.Int)
	switch v = reflect.Indirect(v); {
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			if plan.IsOther(field.Type()) {
				data = append(systemFelts(field), data...)
			} else {
				data = append(data, systemFelts(field)...)
			}
		}
		return data
	case v.Kind() == reflect.Slice:
		data = append(data, terms.NewFelt(uint64(v.Len())))
		fallthrough
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			data = append(data, systemFelts(v.Index(i))...)
		}
		return data
	case v.CanInt():
		n.SetInt64(v.Int())
	case v.CanUint():
		n.SetUint64(v.Uint())
	case v.Bool():
		n.SetInt64(1)
	}
	return []terms.Felt{felts.FromBig(n)}
}

// run returns what the contract should, or what the function panics with.
func (s systemTwin) run(arguments []reflect.Value) (results []terms.Felt, panicked any) {
	defer func() { panicked = recover() }()
	if answer := s.native.Call(arguments); len(answer) > 0 {
		return systemFelts(answer[0]), nil
	}
	for _, argument := range arguments {
		parts := []reflect.Value{argument}
		if argument.Kind() == reflect.Struct {
			for _, field := range argument.Fields() {
				parts = append(parts, field)
			}
		}
		for _, part := range parts {
			if part.Kind() == reflect.Pointer {
				results = append(results, systemFelts(part)...)
			}
		}
	}
	return results, nil
}

// compare requires the same results, and a revert for each panic. It returns how often each reason came up.
func (s systemTwin) compare(t *testing.T, cases int) (reasons map[string]int) {
	reasons = map[string]int{}
	for seed := range cases {
		r := rand.New(rand.NewPCG(uint64(seed), 8))
		var arguments []reflect.Value
		var calldata []terms.Felt
		for kind := range s.native.Type().Ins() {
			usual := systemNumbers[seed%len(systemNumbers)]
			if seed/len(systemNumbers)%2 == 1 && r.IntN(2) == 0 { // so that an edge meets a fair index or scale
				usual = systemNumbers[r.IntN(len(systemNumbers))]
			}
			argument := reflect.New(kind).Elem()
			systemFill(r, argument, func(bits int) uint64 { return usual(r, bits) })
			arguments, calldata = append(arguments, argument), append(calldata, systemFelts(argument)...)
		}
		var shown []string
		for _, argument := range arguments {
			shown = append(shown, fmt.Sprintf("%+v", reflect.Indirect(argument)))
		}
		want, panicked := s.run(arguments)
		got, err := s.node.Call(t.Context(), node.Call{To: s.address, Function: "run", Data: calldata})
		if panicked == nil {
			require.NoError(t, err, "case %d: %v", seed, shown)
			require.Equal(t, fmt.Sprint(want), fmt.Sprint(got), "case %d: %v", seed, shown)
			reasons[""]++
			continue
		}
		var revert *node.Revert
		require.ErrorAs(t, err, &revert, "case %d: %v: Go panics with %v", seed, shown, panicked)
		require.NotEmpty(t, revert.Reason)
		require.Contains(t, strings.ReplaceAll(fmt.Sprint(panicked), "'", "?"), revert.Reason, "case %d: %v", seed, shown)
		reasons[revert.Reason]++
	}
	require.Greater(t, reasons[""], cases/4, "too few cases run to their end: %v", reasons)
	return reasons
}

func compareLibrary(t *testing.T, list []any, cases int) {
	n := componentStart(t)
	for _, system := range list {
		t.Run(systemName(t, system), func(t *testing.T) {
			c, err := class.System(systemName(t, system), nil)
			require.NoError(t, err)
			n.twin(t, system, c).compare(t, cases)
		})
	}
}

func TestEveryTranslatedSystemIsCompared(t *testing.T) {
	index, err := cairosrc.ReadIndex(os.DirFS("../internal/class/classes"))
	require.NoError(t, err)
	maps.DeleteFunc(index.Systems, func(_ string, e cairosrc.Entry) bool { return e.Refused != "" })
	var names []string
	for _, system := range translatedLibrary {
		names = append(names, systemName(t, system))
	}
	require.Equal(t, slices.Sorted(maps.Keys(index.Systems)), names)
}

// The full tests compare the whole library.
func TestSomeSystemsGiveGosResults(t *testing.T) {
	compareLibrary(t, []any{systems.Move, systems.RandomMove, systems.SurfaceFriction, systems.Credit, systems.LastAlive}, 36)
}

func TestATranslatedSystemKnowsItsNeeds(t *testing.T) {
	c, err := class.System("systems.Gravity", nil)
	require.NoError(t, err)
	one, two, seven, nine := terms.NewFelt(1), terms.NewFelt(2), terms.NewFelt(7), terms.NewFelt(9)
	s := componentStart(t).twin(t, systems.Gravity, c, seven, nine)
	ask := func(function string, data ...terms.Felt) []terms.Felt {
		answer, err := s.node.Call(t.Context(), node.Call{To: s.address, Function: function, Data: data})
		require.NoError(t, err)
		return answer
	}
	require.Equal(t, []terms.Felt{two, seven, nine}, ask("needs"))
	require.Equal(t, []terms.Felt{one}, ask("is_safe", two, nine, seven))
	require.Equal(t, []terms.Felt{{}}, ask("is_safe", two, nine, one))

	_, err = s.node.Call(t.Context(), node.Call{To: s.address, Function: "run", Data: []terms.Felt{one, terms.NewFelt(1 << 31), one, one, one}})
	require.ErrorContains(t, err, "Failed to deserialize param #1")
}
