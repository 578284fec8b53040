package node

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/NethermindEth/starknet.go/client"
	"github.com/cenkalti/backoff/v5"
)

// Error codes of the Starknet specification, then of JSON-RPC and of providers.
const (
	codeNotWritten      = 1
	codeNoContract      = 20
	codeNoFunction      = 21
	codeNoBlock         = 24
	codeNoClass         = 28
	codeNoTransaction   = 29
	codePageTooBig      = 31
	codeContractError   = 40
	codeExecutionError  = 41
	codeAlreadyDeclared = 51
	codeInvalidNonce    = 52
	codeLowBalance      = 54
	codeValidation      = 55
	codeNotAccount      = 58
	codeDuplicate       = 59
	codeUnexpected      = 63
	codeUnderpriced     = 64 // another transaction waits with the same nonce
	codeInvalidParams   = -32602
	codeInternal        = -32603
	codeLimitExceeded   = -32005
	codeTooManyRequests = 429
)

// junoBusy is the data of Juno's internal error when too many calls and estimates are waiting.
const junoBusy = "VM throughput limit reached"

type params map[string]any

// A refusal is a JSON-RPC error.
type refusal struct {
	code int
	data any
	text string
}

func (r *refusal) Error() string { return r.text }

// refused returns the code and data of a JSON-RPC error, or 0.
func refused(err error) (code int, data any) {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r.code, r.data
	}
	return 0, nil
}

func codeOf(err error) int {
	code, _ := refused(err)
	return code
}

// request asks until the node answers. It is only for what is harmless to repeat.
func (n *Node) request(ctx context.Context, result any, method string, p params) error {
	return n.retry(ctx, method, func(ctx context.Context) error { return n.attempt(ctx, result, method, p) })
}

// retry repeats an attempt for as long as it fails in a way that may pass.
func (n *Node) retry(ctx context.Context, method string, attempt func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, n.limits.request, fmt.Errorf("no answer within %v", n.limits.request))
	defer cancel()
	var last error
	for pauses, tries := newPauses(5*time.Second), 1; ; tries++ {
		err := attempt(ctx)
		if err == nil {
			return nil
		}
		if ctx.Err() != nil {
			break
		}
		last = err
		pause := pauses.NextBackOff()
		if status, ok := errors.AsType[*statusError](err); ok {
			pause = max(pause, status.wait)
		}
		if !n.mayPass(err, tries) || pause > n.limits.request {
			return fmt.Errorf("node %s: %s: %w", n.name, method, err)
		}
		if sleep(ctx, pause) != nil {
			break
		}
	}
	if last != nil {
		return fmt.Errorf("node %s: %s: %w, after: %s", n.name, method, context.Cause(ctx), last.Error())
	}
	return fmt.Errorf("node %s: %s: %w", n.name, method, context.Cause(ctx))
}

// mayPass reports whether another try could end otherwise.
func (n *Node) mayPass(err error, tries int) bool {
	const fewTries = 4 // for what is as likely to be lasting
	if throttled(err) {
		return true
	}
	if status, ok := errors.AsType[*statusError](err); ok {
		return (status.code >= 500 || status.code == http.StatusRequestTimeout) && (!n.dialing || tries < fewTries)
	}
	if lost, ok := errors.AsType[*lostError](err); ok {
		return !n.dialing || !lost.wrongURL && tries < fewTries
	}
	return codeOf(err) == codeInternal && tries < fewTries
}

// throttled reports whether a rate limit, or a full queue, turned the request away unread.
func throttled(err error) bool {
	if status, ok := errors.AsType[*statusError](err); ok {
		return status.code == http.StatusTooManyRequests
	}
	code, data := refused(err)
	return code == codeLimitExceeded || code == codeTooManyRequests || code == codeInternal && innermost(data) == junoBusy
}

// attempt asks once. Its error holds nothing of the URL but the host.
func (n *Node) attempt(ctx context.Context, result any, method string, p params) error {
	ctx, cancel := context.WithTimeout(ctx, n.limits.reply)
	defer cancel()
	var args any = p
	if p == nil {
		args = []any{}
	}
	var raw json.RawMessage
	if err := n.client.CallContext(ctx, &raw, method, args); err != nil {
		return n.classify(err)
	}
	if string(raw) == "null" {
		return &lostError{text: "the reply is empty"}
	}
	if err := json.Unmarshal(raw, result); err != nil {
		return fmt.Errorf("malformed reply: %s", n.quote(err.Error()))
	}
	return nil
}

// A lostError says that no reply came. The node may have acted all the same.
type lostError struct {
	text     string
	wrongURL bool // at the first contact, the likeliest cause
}

func (e *lostError) Error() string { return e.text }

func (n *Node) classify(err error) error {
	var coded interface {
		client.Error
		client.DataError
	}
	if errors.As(err, &coded) {
		text := fmt.Sprintf("error %d: %s", coded.ErrorCode(), coded.Error())
		if data := coded.ErrorData(); data != nil {
			text += ": " + innermost(data)
		}
		return &refusal{coded.ErrorCode(), coded.ErrorData(), n.quote(text)}
	}
	if status, ok := errors.AsType[*statusError](err); ok {
		return status
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return fmt.Errorf("the reply is over %d MiB", maxReply>>20)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return &lostError{text: fmt.Sprintf("no reply within %v", n.limits.reply)}
	}
	withURL, ok := errors.AsType[*url.Error](err)
	if !ok {
		_, foreign := errors.AsType[*json.SyntaxError](err)
		return &lostError{"the reply is not JSON-RPC: " + n.quote(err.Error()), foreign}
	}
	operation, _ := errors.AsType[*net.OpError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return &lostError{n.quote(withURL.Err.Error()), untrusted || operation != nil && operation.Op == "dial"}
}

func newPauses(longest time.Duration) *backoff.ExponentialBackOff {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval = 25*time.Millisecond, longest
	return pauses
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
