// Package testlog lets a test read a log, or a process's output, while it is being written.
package testlog

import (
	"strings"
	"sync"
)

// A Buffer collects what is written to it. It is safe for concurrent use.
type Buffer struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (b *Buffer) Write(data []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.Write(data)
}

func (b *Buffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.String()
}
