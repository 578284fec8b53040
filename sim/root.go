//go:build tickproof

package sim

// root returns a square root, rounded down. A circuit has a gadget in its place.
func root(square int64) int32 {
	var found int64
	for bit := int64(1) << 30; bit > 0; bit >>= 1 {
		if try := found | bit; try*try <= square {
			found = try
		}
	}
	return int32(found)
}
