// Package reference keeps docs/library.md current. Its tests make that page from the library's
// source and the built-in games' circuits, and fail if the committed one differs.
package reference

//go:generate go test -run TestThePageIsCurrent . -update
