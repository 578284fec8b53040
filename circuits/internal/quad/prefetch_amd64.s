//go:build !purego

#include "textflag.h"

TEXT ·prefetch(SB), NOSPLIT, $0-32
	MOVQ n+0(FP), CX
	MOVQ from+8(FP), SI
	MOVQ picks+16(FP), DX

turn:
	MOVL       (DX), AX
	SHRL       $1, AX
	IMULQ      stride+24(FP), AX
	PREFETCHT0 (SI)(AX*1)
	ADDQ       $4, DX
	DECQ       CX
	JNZ        turn
	RET
