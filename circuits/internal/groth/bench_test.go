package groth

import (
	"bytes"
	"flag"
	"os"
	"testing"
	"time"

	"github.com/consensys/gnark-crypto/ecc/bn254/fr"
	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/circuits/internal/chunk"
	"github.com/tickproof/tickproof/circuits/internal/program"
	"github.com/tickproof/tickproof/circuits/internal/r1cs"
	"github.com/tickproof/tickproof/games/duel"
	"github.com/tickproof/tickproof/sim"
)

var (
	benchBits = flag.Int("bits", 16, "the benchmarks' system has nearly 2^bits constraints; a game's has 20")
	benchDuel = flag.Bool("duel", false, "use the first chunk of a duel instead: $TICKPROOF_BENCH_ROUND, or one between bots")
)

func benchSystem(b *testing.B) (*r1cs.System, []fr.Element) {
	if !*benchDuel {
		return sample(*benchBits)
	}
	stored, err := os.ReadFile("../../../games/duel/circuit/program.json")
	require.NoError(b, err)
	p, err := program.Parse(stored)
	require.NoError(b, err)
	game, err := duel.Game.Describe()
	require.NoError(b, err)
	circuit, err := chunk.NewEvaluator(p, game).Chunk(p.Bits)
	require.NoError(b, err)

	transcript, err := duel.Game.PlayBots(nil, 2, 1, 1)
	if path := os.Getenv("TICKPROOF_BENCH_ROUND"); path != "" {
		transcript, err = sim.ReadTranscript(path)
	}
	require.NoError(b, err)
	machine, inputs, err := duel.Game.Load(transcript)
	require.NoError(b, err)
	start := chunk.Boundary{Values: machine.Values(), Random: transcript.Seed}
	ticks, _, err := circuit.Fit(start, inputs)
	require.NoError(b, err)
	began := time.Now()
	wires, err := circuit.Witness(start, inputs[:ticks])
	require.NoError(b, err)
	b.Log("the witness took", time.Since(began))
	return circuit.System, wires
}

func benchFixture(b *testing.B) fixture {
	system, wires := benchSystem(b)
	return fixtureOf(b, system, wires)
}

func BenchmarkSetup(b *testing.B) {
	system, _ := benchSystem(b)
	b.ReportAllocs()
	for b.Loop() {
		_, _, err := Setup(b.Context(), system, nil)
		require.NoError(b, err)
	}
}

func BenchmarkProve(b *testing.B) {
	f := benchFixture(b)
	b.ReportAllocs()
	for b.Loop() {
		var err error
		f.proof, err = Prove(b.Context(), f.system, f.pk, f.wires)
		require.NoError(b, err)
	}
	require.NoError(b, Verify(f.vk, f.proof, f.public))
	b.ReportMetric(float64(f.system.Len()), "constraints")
	b.ReportMetric(float64(f.system.Wires), "wires")
}

// BenchmarkStages divides a proof's time among its stages.
func BenchmarkStages(b *testing.B) {
	f, took := benchFixture(b), make([]time.Duration, len(stages))
	for b.Loop() {
		p := &prover{system: f.system, key: f.pk, wires: f.wires}
		for i, stage := range stages {
			start := time.Now()
			require.NoError(b, stage.run(p, b.Context()))
			took[i] += time.Since(start)
		}
	}
	for i, stage := range stages {
		b.ReportMetric(1000*took[i].Seconds()/float64(b.N), stage.name+"-ms")
	}
}

func BenchmarkReadProvingKey(b *testing.B) {
	f := benchFixture(b)
	var file bytes.Buffer
	require.NoError(b, f.pk.Write(&file))
	b.SetBytes(f.pk.Size())
	for b.Loop() {
		_, err := ReadProvingKey(bytes.NewReader(file.Bytes()), f.system)
		require.NoError(b, err)
	}
}
