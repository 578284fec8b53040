//go:build full

package starknet_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/ledgertest"
	"github.com/tickproof/tickproof/deploy/starknet"
	"github.com/tickproof/tickproof/deploy/starknet/internal/abi"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/terms"
)

func TestAPlanIsWhatADeploymentSends(t *testing.T) {
	url := devnet.Start(t).URL
	program, keys, err := ledgertest.Game()
	require.NoError(t, err)
	registration, err := deploy.NewRegistration(program, keys.VerifyingKey())
	require.NoError(t, err)
	planned, steps, err := dial(t, url, starknet.Options{}).Plan(t.Context(), registration)
	require.NoError(t, err)

	s := newSite(t, url, program, keys)
	s.Len(s.sent, len(steps))
	for i, step := range steps {
		s.Equal(step.What, s.sent[i].What)
		s.InEpsilon(step.L2Gas, s.sent[i].L2Gas, 0.25, step.What)
	}
	planned.Block = s.sent[len(s.sent)-1].Block
	s.Equal(planned, s.deployment)
	s.transactions()

	changed := *registration.Description
	changed.Wins++
	registration.Description = &changed
	second, err := s.ledger.Deploy(t.Context(), registration)
	s.NoError(err)
	s.Equal([]string{"deploy dash"}, s.transactions(), "all else is shared")
	s.NotEqual(s.deployment.Game, second.Game)
	_, steps, err = s.ledger.Plan(t.Context(), registration)
	s.NoError(err)
	s.Empty(steps)
}

func TestSeveralAccountsDeployOneGameAtOnce(t *testing.T) {
	s := dashSite(t, devnet.Shared(t).URL)
	registration, changed := s.registration, *s.registration.Description
	changed.Systems = append(slices.Clone(changed.Systems), changed.Systems[0])
	changed.Systems[len(changed.Systems)-1].Name = "dash.Again"
	registration.Description = &changed

	var group errgroup.Group
	addresses := make([]terms.Felt, 4)
	for i := range addresses {
		ledger := dial(t, s.url, starknet.Options{Account: starknet.Account(s.accounts[i])})
		group.Go(func() (err error) {
			addresses[i], err = ledger.Register(t.Context(), registration)
			return err
		})
	}
	s.NoError(group.Wait())
	s.Len(slices.Compact(addresses), 1)
}

func TestTwentyMatchesOpenedAtOnceAllLand(t *testing.T) {
	s := dashSite(t, devnet.Shared(t).URL)
	ledger := dial(t, s.url, starknet.Options{})
	_, before := s.events(ledger, "")
	var group errgroup.Group
	var matches []*match
	for range 20 {
		matches = append(matches, s.draft(2, 1))
	}
	for _, m := range matches {
		group.Go(func() error { return ledger.Open(t.Context(), m.terms) })
	}
	s.NoError(group.Wait())
	for _, m := range matches {
		s.Equal(deploy.Joining, m.state().Status)
	}
	events, _ := s.events(ledger, before)
	s.Len(events, 20*3)
}

// construct deploys the game class with arguments of the test's choosing.
func (s *site) construct(change func(*abi.Wiring)) (terms.Felt, error) {
	s.Helper()
	key, err := s.keys.VerifyingKey().Hash().Felt()
	s.NoError(err)
	wiring := abi.Wiring{
		Components: addressesOf(s.deployment.Components), Systems: addressesOf(s.deployment.Systems),
		Key: key, Helper: s.deployment.Verifier.Address,
	}
	layout := s.layout()
	if change(&wiring); len(wiring.Components) == len(s.deployment.Components) {
		layout, err = abi.NewLayout(s.registration.Description, wiring.Components)
		s.NoError(err)
	}
	described, err := abi.Describe(s.registration)
	s.NoError(err)
	address, call := node.Deployment(s.deployment.Game.Class, terms.Felt{}, abi.Game(wiring, s.registration.Description, layout, described))
	return address, s.invoke(call.To, call.Function, call.Data)
}

func TestAGameWhoseSystemLacksAComponentIsRefused(t *testing.T) {
	s := dashSite(t, devnet.Shared(t).URL)
	for i, component := range s.deployment.Components {
		_, err := s.construct(func(w *abi.Wiring) { w.Components = slices.Delete(w.Components, i, i+1) })
		s.Error(err, component.Name)
		s.reverts("a system lacks a component", err)
	}

	registration, changed := s.registration, *s.registration.Description
	changed.Components = changed.Components[1:]
	registration.Description = &changed
	_, err := s.ledger.Register(t.Context(), registration)
	s.ErrorIs(err, deploy.ErrInvalidGame)
	s.ErrorContains(err, "dash.Run needs dash.Command")
}

func TestAGameWithoutItsContractsIsRefused(t *testing.T) {
	s := dashSite(t, devnet.Shared(t).URL)
	_, err := s.construct(func(w *abi.Wiring) { w.Helper = terms.RandomFelt() })
	s.reverts("a contract is not deployed", err)
	_, err = s.construct(func(w *abi.Wiring) { w.Components = append(w.Components, terms.RandomFelt()) })
	s.reverts("a contract is not deployed", err)
}

func TestAnImpostorIsNoGame(t *testing.T) {
	s := dashSite(t, devnet.Shared(t).URL)
	_, before := s.events(s.ledger, "")
	for what, change := range map[string]func(*abi.Wiring){
		"another verifier": func(w *abi.Wiring) { w.Helper = s.accounts[1].Address },
		"another key":      func(w *abi.Wiring) { w.Key = terms.RandomFelt() },
	} {
		address, err := s.construct(change)
		s.NoError(err)
		s.ErrorIs(s.ledger.CheckGame(t.Context(), address, s.registration), deploy.ErrUnknownGame, what)
	}
	late := s.deployFile("testdata/account.class.gz")
	s.NoError(s.invoke(late, "impersonate", []terms.Felt{s.deployment.Game.Class}))
	events, _ := s.events(s.ledger, before)
	s.Equal(late, events[len(events)-1].Match.Game)
	s.Equal([]string{"unreadable"}, slices.Compact(kinds(events)))
	s.NotZero(events[0].Time)

	// A reader cannot tell a false component, but a player who has the game can.
	address, err := s.construct(func(w *abi.Wiring) { w.Components[1], w.Systems = s.accounts[1].Address, nil })
	s.NoError(err)
	s.ErrorIs(s.ledger.CheckGame(t.Context(), address, s.registration), deploy.ErrOtherGame)
}
