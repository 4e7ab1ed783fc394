package lanes

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Bodies and component columns hold one record after another, and the lanes
// want one field of several records. Both are transposed sixteen bytes at a
// time, so that the shuffles never cross the halves of a register.

// address gives the place of one record's sixteen bytes, emitting what it needs to find it.
type address func(record int) operand.Mem

func (l *lowering) once(key string, create func() *instruction) *instruction {
	if l.shared[key] == nil {
		l.shared[key] = create()
	}
	return l.shared[key]
}

// loadHalves reads two records into the halves of a register.
func (l *lowering) loadHalves(at address, low, high int) *instruction {
	return l.add(&instruction{emit: func(result reg.VecPhysical, _ []operand.Op) {
		build.VMOVUPS(at(low), result.AsX())
		build.VINSERTF128(operand.U8(1), at(high), result, result)
	}})
}

// storeHalves writes the halves of a register to two records.
func (l *lowering) storeHalves(at address, low, high int, value *instruction) *instruction {
	return l.add(&instruction{args: []*instruction{value}, memoryArg: -1, effect: true,
		emit: func(_ reg.VecPhysical, args []operand.Op) {
			from := args[0].(reg.VecPhysical)
			build.VMOVUPS(from.AsX(), at(low))
			build.VEXTRACTF128(operand.U8(1), from, at(high))
		}})
}

// Immediates of VSHUFPS that join the first, or the last, two numbers of each source.
const (
	firstTwo = 0x44
	lastTwo  = 0xEE
)

func (l *lowering) openBatches() (advance func()) {
	l.batch = build.Load(build.Param("batches"), build.GP64())
	l.bodies = build.Load(build.Param("bodies"), build.GP64())
	lanes := build.Load(build.Param("lanes"), build.GP64())
	count := build.AllocLocal(8) // in a register it would call for R15, which dynamic linking overwrites
	build.MOVQ(lanes, count)
	// What lies beyond a short run is likely to be of no use.
	l.ahead = build.GP64()
	build.LEAQ(l.field(batchesAhead*l.kernel.widths[0]), l.ahead)
	build.CMPQ(lanes, operand.U8(8*batchesAhead))
	build.CMOVQLE(l.batch, l.ahead)
	// Writes to bodies that cannot move go to the stack, so that threads share no cache line.
	l.sink = build.GP64()
	build.LEAQ(build.AllocLocal(64), l.sink)
	build.SUBQ(l.bodies, l.sink)
	return func() {
		build.ADDQ(operand.U32(32*l.kernel.widths[0]), l.batch)
		build.ADDQ(operand.U32(32*l.kernel.widths[0]), l.ahead)
		build.SUBQ(operand.U8(8), count)
	}
}

func (l *lowering) field(vector int) operand.Mem {
	return operand.Mem{Base: l.batch, Disp: 32 * vector}
}

// offsets are the registers that hold one vector of a batch's offsets. There are only enough for one.
type offsets struct {
	vector int
	lanes  [8]reg.GPVirtual
}

// body addresses a float32 of each lane's body through the given vector of offsets.
func (l *lowering) body(vector, offset int, writing bool) address {
	return func(lane int) operand.Mem {
		if l.offsets.vector != vector {
			l.offsets = offsets{vector: vector}
		}
		index := l.offsets.lanes[lane]
		if index == nil {
			index = build.GP64()
			l.offsets.lanes[lane] = index
			build.MOVL(l.field(vector).Offset(4*lane), index.As32())
			if writing {
				build.TESTQ(index, index)
				build.CMOVQEQ(l.sink, index)
			}
		}
		at := operand.Mem{Base: l.bodies, Index: index, Scale: 1, Disp: 4 * offset}
		if l.kernel.wide {
			at.Scale = 2
		}
		return at
	}
}

func (l *lowering) gather(end, offset int) *instruction {
	quad, part := offset&^3, offset&3
	records := func(lane int) *instruction {
		return l.once(fmt.Sprint("records", end, quad, lane), func() *instruction {
			return l.loadHalves(l.body(end, quad, false), lane, lane+4)
		})
	}
	woven := func(lane int) *instruction {
		return l.once(fmt.Sprint("woven", end, quad, lane, part/2), func() *instruction {
			return l.binary([]func(...operand.Op){build.VUNPCKLPS, build.VUNPCKHPS}[part/2], records(lane), records(lane+1))
		})
	}
	return l.binary(withImmediate(build.VSHUFPS, []uint8{firstTwo, lastTwo}[part%2]), woven(0), woven(2))
}

func (l *lowering) scatter(end, offset int, values []*instruction) (last *instruction) {
	for i, unpack := range []func(...operand.Op){build.VUNPCKLPS, build.VUNPCKHPS} {
		xy, zw := l.binary(unpack, values[0], values[1]), l.binary(unpack, values[2], values[3])
		for j, half := range []uint8{firstTwo, lastTwo} {
			lane := 2*i + j
			last = l.storeHalves(l.body(2+end, offset, true), lane, lane+4, l.binary(withImmediate(build.VSHUFPS, half), xy, zw))
		}
	}
	return last
}

func (l *lowering) openColumns() (advance func()) {
	table := build.Load(build.Param("table"), build.GP64())
	l.rows = build.Load(build.Param("rows"), build.GP64())
	for i := range l.kernel.widths {
		step := build.GP64()
		l.columns, l.steps = append(l.columns, build.GP64()), append(l.steps, build.AllocLocal(8))
		build.MOVQ(operand.Mem{Base: table, Disp: 16 * i}, l.columns[i])
		build.IMUL3Q(operand.U8(4), operand.Mem{Base: table, Disp: 16*i + 8}, step)
		build.MOVQ(step, l.steps[i])
	}
	return func() {
		l.stepColumns()
		build.SUBQ(operand.U8(4), l.rows)
	}
}

func (l *lowering) stepColumns() {
	for i, touched := range l.touchedColumns() {
		if touched {
			build.ADDQ(l.steps[i], l.columns[i])
		}
	}
}

func (l *lowering) touchedColumns() []bool {
	touched := make([]bool, len(l.columns))
	for n := range l.done {
		if n.op == opColumn || n.op == opStoreColumn {
			touched[n.place] = true
		}
	}
	return touched
}

func (l *lowering) row(column, offset int) address {
	return func(row int) operand.Mem {
		return operand.Mem{Base: l.columns[column], Disp: 8 * (row*l.kernel.widths[column] + offset)}
	}
}

// pairStart returns where the two numbers that travel with offset begin. The
// last number of an odd row is paired with the one before it.
func (l *lowering) pairStart(column, offset int) int {
	return min(offset&^1, l.kernel.widths[column]-2)
}

func (l *lowering) readColumn(column, offset int) *instruction {
	if l.kernel.widths[column] == 1 {
		return &instruction{home: new(l.row(column, 0)(0))}
	}
	start := l.pairStart(column, offset)
	rows := func(row int) *instruction {
		return l.once(fmt.Sprint("rows", column, start, row), func() *instruction {
			return l.loadHalves(l.row(column, start), row, row+2)
		})
	}
	return l.binary([]func(...operand.Op){build.VUNPCKLPD, build.VUNPCKHPD}[offset-start], rows(0), rows(1))
}

// writeColumn relies on a column being stored whole and in order.
func (l *lowering) writeColumn(column, offset int, value *instruction) *instruction {
	if l.kernel.widths[column] == 1 {
		return l.add(&instruction{args: []*instruction{value}, memoryArg: -1, effect: true,
			emit: func(_ reg.VecPhysical, args []operand.Op) { build.VMOVUPS(args[0], l.row(column, 0)(0)) }})
	}
	previous := l.pending
	l.pending = value
	start := l.pairStart(column, offset)
	if offset == start {
		return value
	}
	l.storeHalves(l.row(column, start), 0, 2, l.binary(build.VUNPCKLPD, previous, value))
	return l.storeHalves(l.row(column, start), 1, 3, l.binary(build.VUNPCKHPD, previous, value))
}
