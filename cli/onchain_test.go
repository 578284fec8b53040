package cli

import (
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/world"
)

var inputFields = []world.Field{{Path: "Aim.X", Min: -9, Max: 20}, {Path: "Fire", Max: 1}, {Path: "Gear", Min: 2, Max: 5}}

var inputs = map[string]any{
	"Fire=TRUE":                  []int64{0, 1, 2},
	"gear=5 aim.x=-9":            []int64{-9, 0, 5},
	"Aim.X=010":                  []int64{10, 0, 2},
	"Aim.X=0X10":                 []int64{16, 0, 2},
	"":                           "the fields are Aim.X=-9..20 Fire=0..1 Gear=2..5",
	"1":                          `"1" is not FIELD=VALUE`,
	"Jump=1":                     `"Jump=1" is not FIELD=VALUE`,
	"Fire=1 fire=0":              "Fire is given twice",
	"Fire=":                      `Fire: "" is not a whole number`,
	"Gear=1":                     "Gear: 1 is outside 2..5",
	"Aim.X=99999999999999999999": "is outside -9..20",
}

func TestParseInput(t *testing.T) {
	for line, want := range inputs {
		values, err := parseInput(inputFields, strings.Fields(line))
		if problem, refused := want.(string); refused {
			require.ErrorContains(t, err, problem)
		} else {
			require.Equal(t, want, values, "%s: %v", line, err)
		}
	}
}

func FuzzParseInput(f *testing.F) {
	for line := range inputs {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if values, err := parseInput(inputFields, strings.Fields(line)); err == nil {
			again, err := parseInput(inputFields, strings.Fields(inputText(inputFields, values)))
			require.NoError(t, err)
			require.Equal(t, values, again)
		}
	})
}

func TestAMatchOnChainByHand(t *testing.T) {
	t.Parallel()
	node, params := devnet.Start(t), scripts(t, "testdata/onchain")
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv(rpcVariable, node.URL)
		return setup(env)
	}
	params.Cmds["later"] = func(ts *testscript.TestScript, _ bool, args []string) {
		d, err := time.ParseDuration(args[0])
		ts.Check(err)
		node.Do(t, "devnet_increaseTime", map[string]any{"time": int(d.Seconds())})
	}
	testscript.Run(t, params)
}
