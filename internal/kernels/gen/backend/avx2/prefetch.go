package avx2

import (
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// A kernel reads its memory in the order of its mathematics, in which the hardware prefetcher sees
// no stream. So each turn of the loop prefetches the cache lines that a later one will read.

const (
	cacheLine = 64
	// These are some hundreds of nanoseconds of work, which covers a miss to memory.
	batchesAhead, rowsAhead, recordsAhead = 2, 64, 12
)

// interleavePrefetches spreads prefetches of some cache lines evenly over the block.
func (b *block) interleavePrefetches(lines []operand.Mem) {
	length := len(b.code)
	for i, at := range slices.Backward(lines) {
		b.code = slices.Insert(b.code, i*length/len(lines), effect(func([]operand.Op) { build.PREFETCHT0(at) }))
	}
}

// writePrefetchFunctions emits the assembly behind kernels.PrefetchEight, PrefetchThree and Prefetch.
func writePrefetchFunctions() {
	build.TEXT("prefetchEight", attr.NOSPLIT, "func(places *[8]*byte, offset uintptr)")
	build.Pragma("noescape")
	places, offset := loadParam("places"), loadParam("offset")
	for i := range 8 {
		at := build.GP64()
		build.MOVQ(operand.Mem{Base: places, Disp: 8 * i}, at)
		build.PREFETCHT0(operand.Mem{Base: at, Index: offset, Scale: 1})
		build.PREFETCHT0(operand.Mem{Base: at, Index: offset, Scale: 1, Disp: 31})
	}
	build.RET()

	build.TEXT("prefetchThree", attr.NOSPLIT, "func(a, b, c *byte)")
	build.Pragma("noescape")
	for i := range 3 {
		at := operand.Mem{Base: build.Load(build.ParamIndex(i), build.GP64())}
		build.PREFETCHT0(at)
		build.PREFETCHT0(at.Offset(cacheLine))
	}
	build.RET()

	build.TEXT("prefetch", attr.NOSPLIT, "func(from *byte, bytes uintptr)")
	build.Pragma("noescape")
	at, last := loadParam("from"), loadParam("bytes")
	build.LEAQ(operand.Mem{Base: at, Index: last, Scale: 1, Disp: -1}, last)
	build.ANDQ(operand.I8(-cacheLine), at)
	build.Label("loop")
	build.PREFETCHT0(operand.Mem{Base: at})
	build.ADDQ(operand.U8(cacheLine), at)
	build.CMPQ(at, last)
	build.JBE(operand.LabelRef("loop"))
	build.RET()
}
