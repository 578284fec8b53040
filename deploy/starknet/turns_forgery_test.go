//go:build full

package starknet_test

import (
	"slices"
	"testing"

	"github.com/tickproof/tickproof/deploy"
	"github.com/tickproof/tickproof/deploy/starknet"
	"github.com/tickproof/tickproof/deploy/starknet/internal/abi"
	"github.com/tickproof/tickproof/deploy/starknet/internal/node"
	"github.com/tickproof/tickproof/internal/devnet"
	"github.com/tickproof/tickproof/internal/felts"
	"github.com/tickproof/tickproof/terms"
	"github.com/tickproof/tickproof/world"
)

func (s *turnSite) wiring() abi.Wiring {
	key, err := s.registration.Game().Key.Felt()
	s.NoError(err)
	return abi.Wiring{
		Components: addressesOf(s.deployment.Components), Systems: addressesOf(s.deployment.Systems),
		Key: key, Helper: s.deployment.Middleware.Address,
	}
}

func (s *turnSite) rules(schedule *world.Schedule, wiring abi.Wiring) abi.Rules {
	rules, err := abi.NewRules(s.registration.Description, schedule, wiring)
	s.NoError(err)
	return rules
}

// backwards is the site's schedule in another order.
func (s *turnSite) backwards() *world.Schedule {
	schedule := *s.registration.Schedule
	schedule.Tick = slices.Clone(schedule.Tick)
	slices.Reverse(schedule.Tick)
	return &schedule
}

// construct deploys the class with the site's own description, but with this wiring and schedule.
func (s *turnSite) construct(schedule *world.Schedule, wiring abi.Wiring) terms.Felt {
	described, err := abi.Describe(s.registration)
	s.NoError(err)
	constructor := abi.TurnGame(wiring, s.registration.Description, s.rules(schedule, wiring), described)
	address, call := node.Deployment(s.deployment.Game.Class, terms.Felt{}, constructor)
	s.NoError(s.invoke(call.To, call.Function, call.Data))
	return address
}

func TestAGameOnChainIsKnownOnlyByItsAddress(t *testing.T) {
	s := librarySite(t, devnet.Shared(t).URL, drift)
	game, err := dial(t, s.url, starknet.Options{}).Game(t.Context(), s.deployment.Game.Address)
	s.NoError(err)
	s.Equal(s.registration.Game(), game)
	m := s.draft(2, 1)
	s.NoError(s.registration.Vet(t.Context(), s.ledger, m.terms, drift, m.setups))

	// Each of these says that it is drift.
	falseMiddleware := s.wiring()
	falseMiddleware.Helper = s.accounts[1].Address
	for _, address := range []terms.Felt{s.construct(s.registration.Schedule, falseMiddleware), s.construct(s.backwards(), s.wiring())} {
		_, err := s.ledger.Game(t.Context(), address)
		s.ErrorIs(err, deploy.ErrUnknownGame)
		s.ErrorContains(err, "constructed with another middleware, shape or rules")
	}

	// These are games, but not the player's.
	reordered := s.registration
	reordered.Schedule = s.backwards()
	address, err := s.ledger.Register(t.Context(), reordered)
	s.NoError(err)
	falseSystem := s.wiring()
	falseSystem.Systems[0] = s.deployFile("testdata/intruder.class.gz")
	for _, m.terms.Game = range []terms.Felt{address, s.construct(s.registration.Schedule, falseSystem)} {
		_, err := s.ledger.Game(t.Context(), m.terms.Game)
		s.NoError(err)
		s.ErrorIs(s.ledger.CheckGame(t.Context(), m.terms.Game, s.registration), deploy.ErrOtherGame)
		s.ErrorIs(s.registration.Vet(t.Context(), s.ledger, m.terms, drift, m.setups), deploy.ErrOtherGame)
	}
}

func TestTheSenderCannotChooseTheRules(t *testing.T) {
	s := librarySite(t, devnet.Shared(t).URL, drift)
	m := s.draft(2, 1).start()
	other := s.rules(s.backwards(), s.wiring())
	s.reverts("rules are of another game", s.invoke(m.id.Game, "begin", abi.Begin(m.opening(0), other)))
	m.begin(0).wait(m.terms.Deadlines.Play)
	s.reverts("rules are of another game", s.invoke(m.id.Game, "step", abi.Step(m.at(), other)))
}

func TestASystemCannotCallBack(t *testing.T) {
	s := librarySite(t, devnet.Shared(t).URL, drift)
	wiring, intruder := s.wiring(), s.deployFile("testdata/intruder.class.gz")
	s.Equal("systems.Gravity", s.deployment.Systems[0].Name)
	wiring.Systems[0] = intruder
	s.deployment.Game.Address = s.construct(s.registration.Schedule, wiring)
	m := s.draft(2, 1).start().begin(0)
	m.wait(m.terms.Deadlines.Play + m.terms.Deadlines.Prove)

	aim := func(selector terms.Felt, calldata []terms.Felt) error {
		s.NoError(s.invoke(intruder, "aim", append([]terms.Felt{selector, terms.NewFelt(uint64(len(calldata)))}, calldata...)))
		return s.ledger.Step(t.Context(), m.at())
	}
	s.refused(deploy.ErrFault, "game is in a call", aim(felts.Selector("abandon"), []terms.Felt{m.id.Instance}))
	s.refused(deploy.ErrFault, "game is in a call", aim(felts.Selector("step"), abi.Step(m.at(), s.rules(s.registration.Schedule, wiring))))
	s.refused(deploy.ErrFault, "a contract answered wrongly", aim(terms.Felt{}, nil))
	s.refused(deploy.ErrFault, "ENTRYPOINT_NOT_FOUND", aim(felts.Selector("nothing"), nil))
	s.NoError(s.ledger.Abandon(t.Context(), m.id))
}

func TestNeitherModeTakesTheOthersMessages(t *testing.T) {
	url := devnet.Shared(t).URL
	s := librarySite(t, url, drift)
	onChain, proved := s.draft(2, 1).start(), dashSite(t, url).draft(2, 1).start()
	const absent = "ENTRYPOINT_NOT_FOUND"

	signed := onChain.unsigned(0)
	for _, player := range onChain.players {
		s.NoError(signed.Sign(s.ledger.Chain(), onChain.terms, player))
	}
	s.ErrorIs(s.ledger.Post(t.Context(), signed), deploy.ErrWrongMode)
	s.ErrorIs(s.ledger.Settle(t.Context(), deploy.Settlement{SignedTranscript: signed}), deploy.ErrWrongMode)
	_, err := s.ledger.VerifyingKey(t.Context(), onChain.id.Game)
	s.ErrorIs(err, deploy.ErrWrongMode)
	for _, function := range []string{"post", "advance", "settle"} {
		s.reverts(absent, s.invoke(onChain.id.Game, function, abi.Post(signed)))
	}

	input, err := proved.players[0].Input(s.ledger.Chain(), proved.terms, 0, 0, []int64{0, 0})
	s.NoError(err)
	s.ErrorIs(s.ledger.Begin(t.Context(), deploy.Opening{Match: proved.id}), deploy.ErrWrongMode)
	s.ErrorIs(s.ledger.Submit(t.Context(), input), deploy.ErrWrongMode)
	s.ErrorIs(s.ledger.Step(t.Context(), input.Turn), deploy.ErrWrongMode)
	_, err = s.ledger.Turn(t.Context(), proved.id)
	s.ErrorIs(err, deploy.ErrWrongMode)
	s.reverts(absent, s.invoke(s.deployment.Middleware.Address, "submit", abi.Submit(input)))
	for _, function := range []string{"begin", "accept", "step"} {
		s.reverts(absent, s.invoke(proved.id.Game, function, nil))
	}
}
