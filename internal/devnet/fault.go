package devnet

import (
	"net/http"
	"strconv"
	"sync/atomic"
	"time"
)

// On applies a hook to one method only.
func On(method string, hook Hook) Hook {
	return func(r *Request, next func() *Reply) *Reply {
		if r.Method != method {
			return next()
		}
		return hook(r, next)
	}
}

// First applies a hook to the first n requests only.
func First(n int, hook Hook) Hook {
	var seen atomic.Int64
	return func(r *Request, next func() *Reply) *Reply {
		if seen.Add(1) > int64(n) {
			return next()
		}
		return hook(r, next)
	}
}

// Drop cuts the connection before the node sees the request.
func Drop(*Request, func() *Reply) *Reply { return nil }

// LoseReply cuts the connection after the node has acted.
func LoseReply(_ *Request, next func() *Reply) *Reply {
	next()
	return nil
}

// Delay holds the reply back after the node has acted.
func Delay(d time.Duration) Hook {
	return func(_ *Request, next func() *Reply) *Reply {
		defer time.Sleep(d)
		return next()
	}
}

// Answer replies in the node's place.
func Answer(reply Reply) Hook {
	return func(*Request, func() *Reply) *Reply { return &reply }
}

// Refuse answers with an HTTP status.
func Refuse(status int) Hook { return Answer(Reply{Status: status}) }

// RateLimit answers with status 429, and asks the client to wait.
func RateLimit(seconds int) Hook {
	return Answer(Reply{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {strconv.Itoa(seconds)}}})
}

// Rewrite lets edit change each result that is an object.
func Rewrite(edit func(result map[string]any)) Hook {
	return func(_ *Request, next func() *Reply) *Reply {
		reply := next()
		if reply != nil {
			if result, ok := reply.Result.(map[string]any); ok {
				edit(result)
			}
		}
		return reply
	}
}
