package groth

import (
	"bytes"
	"flag"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

var benchBits = flag.Int("bits", 16, "the benchmarks' system has nearly 2^bits constraints; a game's has 20")

func BenchmarkSetup(b *testing.B) {
	system, _ := sample(*benchBits)
	b.ReportAllocs()
	for b.Loop() {
		_, _, err := Setup(b.Context(), system, nil)
		require.NoError(b, err)
	}
}

func BenchmarkProve(b *testing.B) {
	f := newFixture(b, *benchBits)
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
	f, took := newFixture(b, *benchBits), make([]time.Duration, len(stages))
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
	f := newFixture(b, *benchBits)
	var file bytes.Buffer
	require.NoError(b, f.pk.Write(&file))
	b.SetBytes(f.pk.Size())
	for b.Loop() {
		_, err := ReadProvingKey(bytes.NewReader(file.Bytes()), f.system)
		require.NoError(b, err)
	}
}
