package node

import (
	"fmt"
	"net/http"
	"strconv"
	"time"
)

const maxReply = 256 << 20

// statusCheck turns a bad HTTP status into an error before starknet.go does, which would lose
// Retry-After, show the body, and follow redirects.
type statusCheck struct{ http.RoundTripper }

func (s statusCheck) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := s.RoundTripper.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	if response.StatusCode/100 == 2 {
		response.Body = http.MaxBytesReader(nil, response.Body, maxReply)
		return response, nil
	}
	_ = response.Body.Close()
	return nil, &statusError{response.StatusCode, retryAfter(response.Header.Get("Retry-After"))}
}

func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return max(0, time.Until(date))
	}
	return 0
}

type statusError struct {
	code int
	wait time.Duration
}

func (e *statusError) Error() string {
	text := fmt.Sprintf("HTTP %d %s", e.code, http.StatusText(e.code))
	if e.wait > 0 {
		text += fmt.Sprintf(" (try again in %v)", e.wait.Round(time.Second))
	}
	return text
}
