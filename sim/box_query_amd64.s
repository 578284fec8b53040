//go:build !tickproof && !purego

#include "go_asm.h"
#include "textflag.h"

// Only SSE2 is used, which every amd64 has. Sums wrap and comparisons are signed, as in Go.
//
//	SI  the Boxes, plus the boxes already passed
//	BX  a bit for each box still to test; it has 32, so no read passes the end of the list
//	X0  the query's least x and y, twice
//	X1  its greatest x and y, twice
//	X6  zero

#define BEGIN(x, w, y, h) \
	MOVL       x, X0           \
	MOVL       y, X2           \
	MOVL       w, X1           \
	MOVL       h, X3           \
	PUNPCKLLQ  X2, X0          \
	PUNPCKLLQ  X3, X1          \
	PUNPCKLQDQ X0, X0          \
	PUNPCKLQDQ X1, X1          \
	PADDL      X0, X1          \
	PXOR       X6, X6          \
	MOVL       Boxes_n(SI), CX \
	XORL       BX, BX          \
	BTSQ       CX, BX          \
	DECL       BX

// APART sets a lane of out for each axis on which box i, then box i+1, is apart from the query.
#define APART(i, out) \
	MOVQ    (Boxes_list+i*Box__size+Box_X)(SI), out     \
	MOVHPS  (Boxes_list+(i+1)*Box__size+Box_X)(SI), out \
	MOVQ    (Boxes_list+i*Box__size+Box_W)(SI), X4      \
	MOVHPS  (Boxes_list+(i+1)*Box__size+Box_W)(SI), X4  \
	PADDL   out, X4                                     \
	MOVO    X0, X5                                      \
	PCMPGTL X1, out                                     \
	PCMPGTL X4, X5                                      \
	POR     X5, out

// TOUCHING sets a bit of AX for each of four boxes that is in BX and touches the query, and the zero flag if none does.
#define TOUCHING \
	APART(0, X2)    \
	APART(2, X3)    \
	PACKSSLW X3, X2 \
	PCMPEQL  X6, X2 \
	MOVMSKPS X2, AX \
	ANDL     BX, AX

// func touch(bs *Boxes, x, w, y, h int32) bool
TEXT ·touch(SB), NOSPLIT, $0-25
	MOVQ bs+0(FP), SI
	CMPL Boxes_n(SI), $32
	JHI  plainly
	BEGIN(x+8(FP), w+12(FP), y+16(FP), h+20(FP))

four:
	TOUCHING
	JNE  done
	ADDQ $(4*Box__size), SI
	SHRL $4, BX
	JNE  four

done:
	SETNE ret+24(FP)
	RET

plainly:
	JMP ·touchPlainly(SB)

// func next(bs *Boxes, at *Cursor, x, w, y, h int32) bool
TEXT ·next(SB), NOSPLIT, $0-33
	MOVQ bs+0(FP), SI
	MOVQ at+8(FP), DX
	CMPL Boxes_n(SI), $32
	JHI  plainly
	CMPL Cursor_next(DX), $32
	JHI  plainly
	BEGIN(x+16(FP), w+20(FP), y+24(FP), h+28(FP))
	MOVL Cursor_next(DX), CX // drop the boxes before the cursor
	SHRQ CX, BX
	SHLQ CX, BX
	XORL CX, CX              // counts the boxes passed

four:
	TOUCHING
	JNE  found
	ADDQ $(4*Box__size), SI
	ADDL $4, CX
	SHRL $4, BX
	JNE  four
	MOVB $0, ret+32(FP)
	RET

found:
	BSFL  AX, AX
	LEAL  1(AX)(CX*1), CX
	MOVL  CX, Cursor_next(DX)
	ADDL  AX, AX                   // a box is two words
	MOVOU Boxes_list(SI)(AX*8), X0
	MOVOU X0, Cursor_Box(DX)
	MOVB  $1, ret+32(FP)
	RET

plainly:
	JMP ·nextPlainly(SB)
