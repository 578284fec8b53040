// Package ledgertest is the conformance suite that every [deploy.Ledger] must pass.
// It settles a small game of its own, with real proofs and signatures.
//
//   - To test a ledger, call [Run] with a function that makes a [Fixture].
//   - To use that game and its keys in a test of your own, call [Game].
package ledgertest

import (
	"context"
	"errors"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/tickproof/tickproof/circuits"
	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/ledgertest/internal/dash/circuit"
	"github.com/tickproof/tickproof/terms"
)

// A Fixture is a ledger under test. It need not be empty, but nothing else may write to it during a test.
type Fixture struct {
	Ledger deploy.Ledger

	// Advance moves the ledger's time forward. The time may also run by itself: the suite
	// keeps minutes away from a deadline that must not pass.
	Advance func(time.Duration)

	// NewAccount returns an account that the ledger can ask about signatures.
	NewAccount func() Account
}

// An Account vouches for keys.
type Account struct {
	Address terms.Felt
	Sign    func(terms.Message) []terms.Felt
}

// Run runs the suite. It calls the factory once for each of its tests, which run one at a time.
// After every message it also checks that the ledger's events rebuild its state.
func Run(t *testing.T, factory func(*testing.T) Fixture) {
	for _, test := range []struct {
		name string
		run  func(*suite)
	}{
		{"Register", testRegister},
		{"Open", testOpen},
		{"Vet", testVet},
		{"Join", testJoin},
		{"Vouch", testVouch},
		{"NeverJoined", testNeverJoined},
		{"Unknown", testUnknown},
		{"WholeMatch", testWholeMatch},
		{"RoundLimit", testRoundLimit},
		{"EmptySeat", testEmptySeat},
		{"Rule1Start", testStart},
		{"Rule1Links", testLinks},
		{"Rule2End", testEnd},
		{"Rule3Transcript", testTranscript},
		{"Rule4Seed", testSeed},
		{"Rule5Signatures", testSignatures},
		{"Rule5SignatureForms", testSignatureForms},
		{"Rule5Referee", testReferee},
		{"Rule6Result", testResult},
		{"Rule7Order", testOrder},
		{"Rule7Abandoned", testAbandoned},
		{"Proofs", testProofs},
		{"Post", testPost},
		{"PostLate", testPostLate},
		{"Ask", testAsk},
		{"AskLate", testAskLate},
		{"AskAfterPlay", testAskAfterPlay},
		{"Forfeit", testForfeit},
		{"ForfeitOfThree", testForfeitOfThree},
		{"Isolation", testIsolation},
		{"Paging", testPaging},
	} {
		t.Run(test.name, func(t *testing.T) { test.run(newSuite(t, factory(t))) })
	}
}

// Game returns the suite's game and development keys for it, for a ledger's own further tests.
// A round takes six ticks at most, and two or three can play.
func Game() (*circuits.Program, *circuits.Keys, error) {
	keys, err := ownKeys()
	return circuit.Program, keys, err
}

// Two setups of one circuit, each made once in a process.
var ownKeys, otherKeys = sync.OnceValues(makeKeys), sync.OnceValues(makeKeys)

func makeKeys() (*circuits.Keys, error) {
	c, err := circuit.Program.Circuit(0)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "ledgertest")
	if err != nil {
		return nil, err
	}
	keys, err := circuits.KeyStore{Dir: dir}.Keys(context.Background(), c, nil)
	return keys, errors.Join(err, os.RemoveAll(dir))
}
