package lanes

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// slotScale is what the four slots in hand are multiplied by. An address can scale that by up to 8 more.
const slotScale = 32

// finder finds the records of a record kernel.
type finder struct {
	tables, slots, reports reg.Register
	scaled                 [4]reg.GPVirtual

	// The table that is in registers, and its records' offsets if the scaled slots will not do.
	held    int
	base    reg.GPVirtual
	offsets [4]reg.GPVirtual
}

func (l *lowering) openRecords(program []*node) (advance func()) {
	f, load := &l.finder, func(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }
	f.tables, f.slots, f.reports, f.held = load("tables"), load("slots"), load("reports"), -1
	count, lead := build.AllocLocal(8), build.AllocLocal(8)
	build.MOVQ(load("count"), count)
	build.MOVQ(load("lead"), lead)
	l.effect(func([]operand.Op) {
		ahead := build.GP64()
		build.MOVQ(lead, ahead)
		l.prefetchRecords(program, operand.Mem{Base: f.slots, Index: ahead, Scale: 4})
		f.scale(operand.Mem{Base: f.slots})
	})
	return func() {
		build.Label("next")
		build.ADDQ(operand.U8(16), f.slots)
		build.ADDQ(operand.U8(4), f.reports)
		build.SUBQ(operand.U8(4), count)
	}
}

// effect adds an instruction that gives no vector.
func (l *lowering) effect(emit func(args []operand.Op), args ...*instruction) *instruction {
	return l.add(&instruction{args: args, memoryArg: -1, effect: true, emit: func(_ reg.VecPhysical, args []operand.Op) { emit(args) }})
}

func (f *finder) scale(slots operand.Mem) {
	for lane := range f.scaled {
		f.scaled[lane] = build.GP64()
		build.IMUL3L(operand.U8(slotScale), slots.Offset(4*lane), f.scaled[lane].As32())
	}
}

// scales reports whether the scaled slots find a table's records.
func (t table) scales() bool {
	return t.by == BySlot() && slices.Contains([]int{1, 2, 4, 8}, t.size/slotScale) && t.size%slotScale == 0
}

// prefetchRecords asks for the lines of some slots that a program touches.
func (l *lowering) prefetchRecords(program []*node, slots operand.Mem) {
	l.finder.scale(slots)
	lines := make([][]int, len(l.kernel.tables))
	eachCell(program, func(n *node) {
		if line := n.offset &^ (cacheLine - 1); !slices.Contains(lines[n.place], line) {
			lines[n.place] = append(lines[n.place], line)
		}
	})
	for i, t := range l.kernel.tables {
		for lane := 0; lane < 4 && t.scales(); lane += max(cacheLine/t.size, 1) {
			for _, line := range lines[i] {
				build.PREFETCHT0(l.cells(i, line)(lane))
			}
		}
	}
}

// cells addresses an offset in each lane's record of a table.
func (l *lowering) cells(i, offset int) address {
	f, t := &l.finder, l.kernel.tables[i]
	return func(lane int) operand.Mem {
		if f.held != i {
			l.hold(i)
		}
		if t.scales() {
			return operand.Mem{Base: f.base, Index: f.scaled[lane], Scale: uint8(t.size / slotScale), Disp: offset}
		}
		return operand.Mem{Base: f.base, Index: f.offsets[lane], Scale: 1, Disp: offset}
	}
}

// hold puts a table in registers.
func (l *lowering) hold(i int) {
	f, t := &l.finder, l.kernel.tables[i]
	var offsets [4]reg.GPVirtual
	for lane := 0; lane < 4 && !t.scales(); lane++ {
		index := operand.Mem{Base: f.slots, Disp: 4 * lane}
		if t.by.kind == byField {
			index = l.cells(t.by.from, t.by.offset)(lane)
		}
		offsets[lane] = build.GP64()
		if t.by == BySlot() {
			build.IMUL3L(operand.U8(t.size), index, offsets[lane].As32())
		} else {
			build.MOVL(index, offsets[lane].As32())
			build.IMULQ(operand.Mem{Base: f.tables, Disp: 16*i + 8}, offsets[lane])
		}
	}
	f.held, f.base, f.offsets = i, build.GP64(), offsets
	build.MOVQ(operand.Mem{Base: f.tables, Disp: 16 * i}, f.base)
}

func maskBits(mask operand.Op) reg.GPVirtual {
	bits := build.GP32()
	build.VMOVMSKPD(mask, bits)
	return bits
}

// only declines all four lanes if it must decline any. A branch, unlike a mask, holds up none of the stores.
func (l *lowering) only(mask *instruction) *instruction {
	return l.effect(func(args []operand.Op) {
		build.CMPL(maskBits(args[0]), operand.U8(0b1111))
		build.JNE(operand.LabelRef("next"))
	}, mask)
}

// report spreads a mask's bits to bytes, and adds one to each.
func (l *lowering) report(mask *instruction) *instruction {
	return l.effect(func(args []operand.Op) {
		bits := maskBits(args[0])
		build.IMUL3L(operand.U32(0x00204081), bits, bits)
		build.ANDL(operand.U32(0x01010101), bits)
		build.ADDL(operand.U32(0x01010101), bits)
		build.MOVL(bits, operand.Mem{Base: l.finder.reports})
	}, mask)
}

func half(o operand.Op) reg.Register { return o.(reg.VecPhysical).AsX() }

// narrowly adds an instruction like [lowering.binary] that works on the lower halves of its registers.
func (l *lowering) narrowly(op func(...operand.Op), first, second *instruction) *instruction {
	return l.add(&instruction{args: []*instruction{first, second}, memoryArg: -1,
		emit: func(result reg.VecPhysical, args []operand.Op) { op(half(args[1]), half(args[0]), half(result)) }})
}

func (l *lowering) toSingles(doubles *instruction) *instruction {
	return l.once(fmt.Sprintf("singles %p", doubles), func() *instruction {
		return l.add(&instruction{args: []*instruction{doubles}, memoryArg: -1,
			emit: func(result reg.VecPhysical, args []operand.Op) { build.VCVTPD2PSY(args[0], half(result)) }})
	})
}

func (l *lowering) toDoubles(singles *instruction) *instruction {
	return l.add(&instruction{args: []*instruction{singles}, memoryArg: -1,
		emit: func(result reg.VecPhysical, args []operand.Op) { build.VCVTPS2PD(half(args[0]), result) }})
}

// span returns where the sixteen bytes that travel with a cell begin.
func (l *lowering) span(n *node) int { return min(n.offset&^15, l.kernel.tables[n.place].size-16) }

// spans returns the sixteen bytes around a cell, of one lane and of the next but one.
func (l *lowering) spans(n *node, lane int) *instruction {
	return l.once(fmt.Sprint("spans", n.place, l.span(n), lane), func() *instruction {
		return l.loadHalves(l.cells(n.place, l.span(n)), lane, lane+2)
	})
}

func (l *lowering) readCell(n *node) *instruction {
	within := n.offset - l.span(n)
	if n.cell == singleCell {
		return l.toDoubles(l.shuffled(within/4, fmt.Sprint("cells", n.place, l.span(n)), func(lane int) *instruction {
			return l.once(fmt.Sprint("span", n.place, l.span(n), lane), func() *instruction {
				return l.add(&instruction{emit: func(result reg.VecPhysical, _ []operand.Op) {
					build.VMOVUPS(l.cells(n.place, l.span(n))(lane), half(result))
				}})
			})
		}))
	}
	word := l.once(fmt.Sprint("word", n.place, n.offset/8), func() *instruction {
		return l.binary([]func(...operand.Op){build.VUNPCKLPD, build.VUNPCKHPD}[within/8], l.spans(n, 0), l.spans(n, 1))
	})
	if n.cell == doubleCell {
		return word
	}
	// Only the top bit of a mask's lane is ever looked at.
	return l.add(&instruction{args: []*instruction{word}, memoryArg: -1,
		emit: func(result reg.VecPhysical, args []operand.Op) {
			build.VPSLLQ(operand.U8(63-within%8*8), args[0], result)
		}})
}

// shuffled returns one row of the transpose of four rows of four float32s.
func (l *lowering) shuffled(part int, key string, row func(int) *instruction) *instruction {
	woven := func(i int) *instruction {
		return l.once(fmt.Sprint("woven", key, i, part/2), func() *instruction {
			return l.narrowly([]func(...operand.Op){build.VUNPCKLPS, build.VUNPCKHPS}[part/2], row(i), row(i+1))
		})
	}
	return l.once(fmt.Sprint("shuffled", key, part), func() *instruction {
		return l.narrowly(withImmediate(build.VSHUFPS, []uint8{firstTwo, lastTwo}[part%2]), woven(0), woven(2))
	})
}

func (l *lowering) writeCells(n *node, values []*instruction) (last *instruction) {
	to := l.cells(n.place, n.offset)
	switch {
	case n.args[0].op == opTruth:
		return l.effect(func([]operand.Op) {
			for lane := range 4 {
				build.MOVB(operand.U8(n.args[0].number), to(lane))
			}
		})
	case n.cell == boolCell:
		return l.effect(func(args []operand.Op) {
			bits := maskBits(args[0])
			for lane := range 4 {
				at := to(lane) // first, since finding it may change the flags
				build.BTL(operand.U8(lane), bits)
				build.SETCS(at)
			}
		}, values[0])
	case len(values) == 4:
		for lane := range 4 {
			quad := l.shuffled(lane, fmt.Sprintf("%p %p %p %p", values[0], values[1], values[2], values[3]), func(i int) *instruction { return l.toSingles(values[i]) })
			last = l.effect(func(args []operand.Op) { build.VMOVUPS(half(args[0]), to(lane)) }, quad)
		}
		return last
	case len(values) == 2 && n.args[0].op == opCell && n.args[0].offset == l.span(n.args[0]) && *n.args[1] == n.args[0].after():
		l.storeHalves(to, 0, 2, l.spans(n.args[0], 0)) // a copy needs no transposing
		return l.storeHalves(to, 1, 3, l.spans(n.args[0], 1))
	case len(values) == 2:
		l.storeHalves(to, 0, 2, l.binary(build.VUNPCKLPD, values[0], values[1]))
		return l.storeHalves(to, 1, 3, l.binary(build.VUNPCKHPD, values[0], values[1]))
	case n.cell == singleCell:
		return l.effect(func(args []operand.Op) {
			for lane := range 4 {
				build.VEXTRACTPS(operand.U8(lane), half(args[0]), to(lane))
			}
		}, l.toSingles(values[0]))
	}
	upper := l.add(&instruction{args: values, memoryArg: -1,
		emit: func(result reg.VecPhysical, args []operand.Op) {
			build.VEXTRACTF128(operand.U8(1), args[0], half(result))
		}})
	return l.effect(func(args []operand.Op) {
		for i, from := range args {
			build.VMOVLPD(half(from), to(2*i))
			build.VMOVHPD(half(from), to(2*i+1))
		}
	}, values[0], upper)
}
