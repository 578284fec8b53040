package circuits_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/circuits/internal/testgames/flawed"
)

func ExampleProgram_Check() {
	program := circuits.NewProgram(flawed.Game(flawed.Wind), nil) // a game's own is its circuit.Program
	report, err := program.Check(context.Background(), circuits.CheckOptions{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Fault)
	fmt.Println(report.Fault.Transcript.Inputs)
	// Output:
	// tick 2: Players[0].Lock.Clicks: 6 is outside 0..5; widen its range, or keep it within
	// [[[0 3]] [[0 3]]]
}
