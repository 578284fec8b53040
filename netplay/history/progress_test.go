package history_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tickproof/tickproof/netplay/history"
)

// sentUpTo returns the progress of an exchange that began at frame 10.
func sentUpTo(frame int) *history.Progress {
	p := new(history.Progress)
	p.Reset(10)
	p.Done(must(p.Begin(frame, 10)))
	return p
}

func cursors(p *history.Progress) [5]int {
	return [5]int{p.Origin(), p.Sent(), p.Acked(), p.Received(), p.Answered()}
}

func TestTheNextBatchOverlapsButNeverPrecedesTheOrigin(t *testing.T) {
	p := sentUpTo(15)
	require.Equal(t, []int{15, 15, 12, 10, 10}, []int{p.Next(-1), p.Next(0), p.Next(3), p.Next(9), p.Next(history.Never)})
	require.True(t, p.OwesFrames(16))
	require.False(t, p.OwesFrames(15))
}

func TestAllThreeResultsOfAnAcknowledgement(t *testing.T) {
	p := sentUpTo(15)
	require.Equal(t, history.AckImpossible, p.Acknowledge(21, 20))
	require.Equal(t, history.AckDuplicate, p.Acknowledge(10, 20))
	require.Equal(t, [5]int{10, 15, 10, 10, 10}, cursors(p))
	require.Equal(t, history.AckAdvanced, p.Acknowledge(13, 20))
	require.Equal(t, history.AckDuplicate, p.Acknowledge(12, 20))
	require.Equal(t, [5]int{10, 15, 13, 10, 10}, cursors(p))
	require.Equal(t, history.AckAdvanced, p.Acknowledge(20, 20))
	require.Equal(t, 20, p.Sent(), "what the peer has need not be sent")
}

func TestARewindResendsFromBeforeTheAcknowledgedFrame(t *testing.T) {
	p := sentUpTo(20)
	p.Acknowledge(15, 20)
	p.Rewind(2)
	require.Equal(t, 13, p.Sent())
	require.True(t, p.OwesFrames(20))
	p.Rewind(9)
	require.Equal(t, [5]int{10, 10, 15, 10, 10}, cursors(p))
}

func TestNothingMovesUntilTheTransportHasThePacket(t *testing.T) {
	p := sentUpTo(10)
	require.False(t, p.OwesAck())
	p.Receive(14)
	p.Receive(12)
	older, newer := must(p.Begin(12, 11)), must(p.Begin(16, 14))
	require.True(t, p.OwesAck())
	require.Equal(t, [5]int{10, 10, 10, 14, 10}, cursors(p))

	require.True(t, p.Done(newer))
	require.True(t, p.Done(older))
	require.False(t, p.OwesAck())
	require.Equal(t, [5]int{10, 16, 10, 14, 14}, cursors(p))
}

func TestWhatWasNotReceivedCannotBeAcknowledged(t *testing.T) {
	require.ErrorContains(t, errOf(sentUpTo(15).Begin(15, 11)), "cannot acknowledge up to frame 11, having received up to 10")
}

func TestACompletionFromBeforeARebaseOrResetIsIgnored(t *testing.T) {
	p := sentUpTo(15)
	send := must(p.Begin(40, 10))
	p.Rebase(20)
	p.Rebase(5)
	require.False(t, p.Done(send))
	require.Equal(t, [5]int{20, 20, 10, 10, 10}, cursors(p))

	send = must(p.Begin(40, 10))
	p.Reset(3)
	require.False(t, p.Done(send))
	require.Equal(t, [5]int{3, 3, 3, 3, 3}, cursors(p))
}
