package huge

import "golang.org/x/sys/unix"

// advise ignores a refusal, which costs only speed. Go starts a large array on a page of its own.
func advise(memory []byte) { _ = unix.Madvise(memory, unix.MADV_HUGEPAGE) }
