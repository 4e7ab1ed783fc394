package lanes

import (
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A kernel reads its memory in the order of its mathematics, in which the processor sees
// no stream to fetch ahead. So each turn of the loop asks for the lines that a later one will read.

const (
	cacheLine = 64
	// These are some hundreds of nanoseconds of work, which covers a miss to memory.
	batchesAhead, rowsAhead = 2, 64
)

// wanted returns the lines to ask for.
func (l *lowering) wanted() (lines []operand.Mem) {
	k := l.kernel
	if k.form == recordForm {
		return nil // they are asked for as the records are found
	}
	if k.form == columnForm {
		touched := l.touchedColumns()
		for i, width := range k.widths {
			for at := 0; at < 32*width && width > 1 && touched[i]; at += cacheLine {
				lines = append(lines, l.row(i, 0)(rowsAhead).Offset(at))
			}
		}
		return lines
	}
	touched := make([]bool, k.widths[0])
	for i := range endVectors {
		touched[i] = true
	}
	for n := range l.done {
		if n.op == opField || n.op == opStore {
			touched[n.offset] = true
		}
	}
	for v := 0; v < len(touched); v++ {
		if touched[v] {
			lines = append(lines, operand.Mem{Base: l.ahead, Disp: 32 * v})
			v++
		}
	}
	return lines
}

// prefetch spreads the requests evenly over the loop.
func (l *lowering) prefetch() {
	lines, length := l.wanted(), len(l.line)
	for i, at := range slices.Backward(lines) {
		l.line = slices.Insert(l.line, i*length/len(lines), &instruction{effect: true,
			emit: func(reg.VecPhysical, []operand.Op) { build.PREFETCHT0(at) }})
	}
}

// WritePrefetch emits the function prefetch, which asks for a run of memory that is not empty; prefetchThree,
// which asks for two lines at each of three places; and prefetchEight, for 32 bytes at an offset from each of eight.
func WritePrefetch() {
	build.TEXT("prefetchEight", attr.NOSPLIT, "func(places *[8]*byte, offset uintptr)")
	build.Pragma("noescape")
	places, offset := build.Load(build.Param("places"), build.GP64()), build.Load(build.Param("offset"), build.GP64())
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
	at, last := build.Load(build.Param("from"), build.GP64()), build.Load(build.Param("bytes"), build.GP64())
	build.LEAQ(operand.Mem{Base: at, Index: last, Scale: 1, Disp: -1}, last)
	build.ANDQ(operand.I8(-cacheLine), at)
	build.Label("loop")
	build.PREFETCHT0(operand.Mem{Base: at})
	build.ADDQ(operand.U8(cacheLine), at)
	build.CMPQ(at, last)
	build.JBE(operand.LabelRef("loop"))
	build.RET()
}
