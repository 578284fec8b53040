// Package huge makes large arrays on huge pages where the system offers them. Reading such an array out of
// order then seldom waits for an address to be translated, and filling it takes far fewer page faults.
package huge

import "unsafe"

const pageSize = 2 << 20

// Make is make([]T, n).
func Make[T any](n int) []T {
	items := make([]T, n)
	if size := n * int(unsafe.Sizeof(items[0])); size >= 2*pageSize {
		advise(unsafe.Slice((*byte)(unsafe.Pointer(&items[0])), size))
	}
	return items
}
