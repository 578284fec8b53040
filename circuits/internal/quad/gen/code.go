package main

import "fmt"

// A body is the instructions of one turn of a loop, in an order that the registers allow.
type body struct {
	code  []*value
	reads []*value // of memory that a store may overwrite
	frame int      // bytes of stack
}

func memory(format string, args ...any) *value { return &value{memory: fmt.Sprintf(format, args...)} }

func (b *body) emit(op string, latency int, args ...*value) *value {
	v := &value{op: op, latency: latency, args: args}
	if args[0].op == "" {
		b.reads, v.after = append(b.reads, v), args[0].after
	}
	b.code = append(b.code, v)
	return v
}

func (b *body) add(x, y *value) *value { return b.emit("VADDPD", 3, y, x) }
func (b *body) sub(x, y *value) *value { return b.emit("VSUBPD", 3, y, x) }

// These round once, and use up z. They return z + xy, z − xy and xy − z.
func (b *body) plusProduct(z, x, y *value) *value  { return b.emit("VFMADD231PD", 5, y, x, z) }
func (b *body) minusProduct(z, x, y *value) *value { return b.emit("VFNMADD231PD", 5, y, x, z) }
func (b *body) productMinus(z, x, y *value) *value { return b.emit("VFMSUB231PD", 5, y, x, z) }

// clone returns x in a register of its own.
func (b *body) clone(x *value) *value { return b.emit("VMOVUPD", 0, x) }

// held returns x in a register.
func (b *body) held(x *value) *value {
	if x.op == "" {
		return b.clone(x)
	}
	return x
}

// spill frees x's register.
func (b *body) spill(x *value) *value {
	slot := memory("%d(BX)", b.frame)
	store := b.emit("VMOVUPD", 8, x)
	store.memory, slot.after = slot.memory, []*value{store}
	b.frame += 32
	return slot
}

// A number is the limbs of four elements.
type number [limbs]*value

// at returns the number that a register points to.
func at(register string) (x number) {
	for i := range x {
		x[i] = memory("%d(%s)", 32*i, register)
	}
	return x
}

// put stores a limb after all reads so far, so a kernel's result may replace an operand.
func (b *body) put(to, x *value) {
	store := b.emit("VMOVUPD", 0, x)
	store.memory, store.after = to.memory, b.reads
}

func (b *body) store(to, x number) {
	for i := range x {
		b.put(to[i], x[i])
	}
}
