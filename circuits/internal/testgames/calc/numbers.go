package calc

import "github.com/tickproof/tickproof/sim"

// Division rounds toward zero, whatever the signs.
func Division(in In, out *Out) {
	out.V[0], out.V[1] = int64(in.I32/7), int64(in.I32%7)
	out.V[2], out.V[3] = in.I64/-16, in.I64%-16
	if d := int64(in.I8); d != 0 {
		out.V[4], out.V[5] = int64(in.I32)/d, int64(in.I16)%d
	}
}

// Wrapping is that of unsigned arithmetic.
func Wrapping(in In, out *Out) {
	wide := uint64(in.I64)
	out.V = [6]int64{
		int64(in.U8 + 200), int64(in.U16 * in.U16), int64(in.U32 - uint32(in.U16)),
		int64(wide * wide), int64(-in.U8), int64(wide / (uint64(in.U32) + 1)),
	}
}

// Conversions keep the low bits.
func Conversions(in In, out *Out) {
	out.V = [6]int64{
		int64(int8(in.U32)), int64(uint16(in.I8)), int64(int32(in.I64)),
		int64(uint64(in.I16) >> 40), int64(uint8(in.Small)), int64(int16(in.U16)),
	}
}

// Shifts go by constants and by variables, past the width too.
func Shifts(in In, out *Out) {
	out.V = [6]int64{
		int64(in.I32 >> 5), int64(in.U32 << 9), in.I64 >> in.U8,
		int64(in.U16 << in.U8), int64(in.I16) << in.Tiny, int64(in.U8 >> (in.Tiny + 8)),
	}
}

// Bits are two's complement.
func Bits(in In, out *Out) {
	out.V = [6]int64{
		int64(in.I32 & int32(in.I16)), int64(in.I8 | int8(in.U8)), in.I64 ^ in.I64>>7,
		int64(in.U32 &^ 0xF0F), int64(^in.I16 | 5), int64(^in.U8) + int64(in.I32&-8) + int64(in.I16&0x3F),
	}
}

// Extremes are min, max and the library's helpers.
func Extremes(in In, out *Out) {
	small := int32(in.I16)
	out.V = [6]int64{
		int64(min(in.I32, small, 9)), int64(max(in.U8, in.Tiny)), int64(sim.Abs(small)),
		int64(sim.Sign(in.I32)), int64(sim.Length(small, in.Small, int32(in.I8))), int64(sim.Scale(8).Mul(in.I32, small)),
	}
}
