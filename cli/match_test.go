package cli

import (
	"context"
	"path/filepath"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/tickproof/tickproof/deploy/embedded"
	"github.com/tickproof/tickproof/internal/matchdir"
	"github.com/tickproof/tickproof/terms"
)

// matchScripts returns testdata/match, whose scripts hold on either ledger. The environment chooses one,
// $ACCOUNT and $ACCOUNT_KEY are an account on it, and `later FOLDER DURATION` moves its time forward.
func matchScripts(t *testing.T, choose func(*testscript.Env), later func(*testscript.TestScript, matchdir.Dir, time.Duration)) testscript.Params {
	params := scripts(t, "testdata/match")
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		choose(env)
		return setup(env)
	}
	params.Cmds["later"] = func(ts *testscript.TestScript, _ bool, args []string) {
		d, err := time.ParseDuration(args[1])
		ts.Check(err)
		later(ts, matchdir.Dir(ts.MkAbs(args[0])), d)
	}
	return params
}

func TestMatchesOnTheEmbeddedLedger(t *testing.T) {
	t.Parallel()
	testscript.Run(t, matchScripts(t, func(env *testscript.Env) {
		account := terms.NewPrivateKey()
		env.Setenv(ledgerVariable, filepath.Join(env.WorkDir, "ledger.db"))
		env.Setenv("ACCOUNT", account.Public().String())
		env.Setenv("ACCOUNT_KEY", account.Export())
	}, openInTheFuture))
}

// openInTheFuture opens a match's twin by a clock that is ahead. The ledger's time is never before its last event's.
func openInTheFuture(ts *testscript.TestScript, dir matchdir.Dir, d time.Duration) {
	ctx, now := context.Background(), int64(0)
	ledger, err := embedded.Open(ctx, ts.Getenv(ledgerVariable), embedded.WithClock(func() time.Time { return time.Unix(now, 0) }))
	ts.Check(err)
	defer func() { ts.Check(ledger.Close()) }()
	invitation, err := dir.Invitation()
	ts.Check(err)
	match, err := ledger.Match(ctx, invitation.Match)
	ts.Check(err)
	last, err := ledger.Now(ctx)
	ts.Check(err)
	now = max(last, time.Now().Unix()) + int64(d.Seconds())
	match.Terms.Deadlines.JoinBy = now + 1
	ts.Check(ledger.Open(ctx, match.Terms))
}
