package lanes

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These read tables, and are for column kernels only.

// FirstByte returns the uint8 that a field of a row begins with.
func (a Value) FirstByte() Value { return a.apply(opFirstByte) }

// Whole returns a without its fraction. It must be from 0 to 2³¹.
func (a Value) Whole() Value { return a.apply(opWhole) }

// Entries takes a, a column with a stride of zero, as the start of a table. It returns
// the entry at the whole part of index, which must be within the table, and the next one.
func (a Value) Entries(index Value) (at, next Value) {
	entry := func(offset int) Value {
		return a.kernel.record(node{op: opEntry, args: args{index.node}, place: a.node.place, offset: offset})
	}
	return entry(0), entry(1)
}

// firstByte puts the byte under the bits of 2⁵², where a unit in the last place is 1.
func (l *lowering) firstByte(field *instruction) *instruction {
	const twoTo52 = 0x4330000000000000
	bits := func(b uint64) *instruction { return &instruction{home: new(l.constant(b))} }
	return l.binary(build.VSUBPD, l.binary(build.VORPD, l.binary(build.VANDPD, field, bits(0xff)), bits(twoTo52)), bits(twoTo52))
}

func (l *lowering) whole(args []*instruction) *instruction {
	const towardZeroQuietly = 0xb
	return l.add(&instruction{args: args, emit: func(result reg.VecPhysical, args []operand.Op) {
		build.VROUNDPD(operand.U8(towardZeroQuietly), args[0], result)
	}})
}

// entry loads each lane's pair on its own, which is quicker than the instruction that gathers.
func (l *lowering) entry(n *node, index *instruction) *instruction {
	key := fmt.Sprintf("entries %d %p", n.place, index)
	if l.shared[key+"even"] == nil {
		indices := build.AllocLocal(16)
		integers := l.add(&instruction{args: []*instruction{index}, emit: func(result reg.VecPhysical, args []operand.Op) {
			build.VCVTTPD2DQY(args[0], result.AsX())
		}})
		l.add(&instruction{args: []*instruction{integers}, memoryArg: -1, effect: true, emit: func(_ reg.VecPhysical, args []operand.Op) {
			build.VMOVUPS(args[0].(reg.VecPhysical).AsX(), indices)
		}})
		at := func(lane int) operand.Mem {
			i := build.GP64()
			build.MOVL(indices.Offset(4*lane), i.As32())
			return operand.Mem{Base: l.columns[n.place], Index: i, Scale: 8}
		}
		l.shared[key+"even"], l.shared[key+"odd"] = l.loadHalves(at, 0, 2), l.loadHalves(at, 1, 3)
	}
	return l.binary([]func(...operand.Op){build.VUNPCKLPD, build.VUNPCKHPD}[n.offset], l.shared[key+"even"], l.shared[key+"odd"])
}
