// Command walk writes the AVX2 twin of walk.nextGo in package geometry, where the method is explained.
// A node's four children are the four lanes.
package main

import (
	"flag"
	"log"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Sizes and offsets in bytes, of geometry's node and slab.
const (
	nodeSize, axisSize, sideSize, childrenAt = 112, 32, 16, 96

	slabSize                           = 32
	frontAt, backAt, inverseAt, sideAt = 0, 8, 16, 24
)

// A slab is one axis of the sweep, in registers.
type slab struct {
	front, back, inverse reg.VecVirtual
	near, far            reg.GPVirtual // offsets of the two sides within a node's bounds on that axis
}

func loadSlab(from operand.Mem) slab {
	s := slab{build.YMM(), build.YMM(), build.YMM(), build.GP64(), build.GP64()}
	build.VBROADCASTSD(from.Offset(frontAt), s.front)
	build.VBROADCASTSD(from.Offset(backAt), s.back)
	build.VBROADCASTSD(from.Offset(inverseAt), s.inverse)
	build.IMUL3Q(operand.U8(sideSize), from.Offset(sideAt), s.near)
	build.MOVQ(s.near, s.far)
	build.XORQ(operand.U8(sideSize), s.far)
	return s
}

// crossings returns when the box enters and leaves each child's bounds on one axis.
func (s slab) crossings(bounds operand.Mem) (enter, leave reg.VecVirtual) {
	cross := func(side reg.GPVirtual, face reg.VecVirtual) reg.VecVirtual {
		when := build.YMM()
		build.VCVTPS2PD(bounds.Idx(side, 1), when)
		build.VSUBPD(face, when, when)
		build.VMULPD(s.inverse, when, when)
		return when
	}
	return cross(s.near, s.front), cross(s.far, s.back)
}

// sortDown is a sorting network. The keys are never negative or NaN, so they sort as floats just as they do as integers.
func sortDown(keys reg.VecVirtual) {
	exchange := func(permute func(...operand.Op), order, lesserLanes uint8) {
		other, lesser := build.YMM(), build.YMM()
		permute(operand.U8(order), keys, other)
		build.VMINPD(other, keys, lesser)
		build.VMAXPD(other, keys, keys)
		build.VBLENDPD(operand.U8(lesserLanes), lesser, keys, keys)
	}
	exchange(build.VPERMILPD, 0b0101, 0b1010)
	exchange(build.VPERMPD, 0b01_00_11_10, 0b1100)
	exchange(build.VPERMPD, 0b11_01_10_00, 0b0100)
}

// push puts the children of a node that the box meets on the stack, the nearest last.
func push(node reg.Register, slabs [3]slab, zero, limit reg.VecVirtual, stack, top reg.Register) {
	var enter, leave [3]reg.VecVirtual
	for axis, s := range slabs {
		enter[axis], leave[axis] = s.crossings(operand.Mem{Base: node, Disp: axis * axisSize})
		if axis == 1 {
			build.VMAXPD(enter[1], enter[0], enter[0])
			build.VMINPD(leave[1], leave[0], leave[0])
		}
	}
	keys, met, links := enter[0], leave[0], build.YMM()
	build.VMAXPD(zero, enter[2], enter[2])
	build.VMINPD(limit, leave[2], leave[2])
	build.VMAXPD(enter[2], keys, keys) // of two zeros it takes enter[2]'s, which is positive
	build.VMINPD(leave[2], met, met)
	const lessOrEqual = 2
	build.VCMPPD(operand.U8(lessOrEqual), met, keys, met)
	build.VPMOVZXDQ(operand.Mem{Base: node, Disp: childrenAt}, links)
	build.VBLENDPS(operand.U8(0b01010101), links, keys, keys)
	build.VANDPD(met, keys, keys)
	sortDown(keys)
	build.VMOVUPD(keys, operand.Mem{Base: stack, Index: top, Scale: 8})

	count := build.GP64()
	build.VMOVMSKPD(met, count.As32())
	build.POPCNTL(count.As32(), count.As32())
	build.ADDQ(count, top)
}

func main() {
	build.ConstraintExpr("!purego")
	build.TEXT("nextAVX2", attr.NOSPLIT, "func(slabs *float64, nodes *float32, stack *uint64, top int, limit float64) (leaf int32, newTop int)")
	build.Pragma("noescape")
	load := func(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }
	sweep, nodes, stack, top := operand.Mem{Base: load("slabs")}, load("nodes"), load("stack"), load("top")
	slabs := [3]slab{loadSlab(sweep), loadSlab(sweep.Offset(slabSize)), loadSlab(sweep.Offset(2 * slabSize))}
	argument, err := build.Param("limit").Resolve()
	check(err)
	zero, limit, last, link := build.YMM(), build.YMM(), build.GP64(), build.GP64()
	build.VXORPD(zero, zero, zero)
	build.VBROADCASTSD(argument.Addr, limit)
	build.VMOVQ(limit.AsX(), last)
	build.SHRQ(operand.U8(32), last)

	build.Label("pop")
	build.XORL(link.As32(), link.As32())
	build.TESTQ(top, top)
	build.JZ(operand.LabelRef("done"))
	build.DECQ(top)
	key := operand.Mem{Base: stack, Index: top, Scale: 8}
	build.CMPL(last.As32(), key.Offset(4))
	build.JB(operand.LabelRef("pop"))
	build.MOVL(key, link.As32())
	build.TESTL(link.As32(), link.As32())
	build.JS(operand.LabelRef("done"))
	build.IMUL3Q(operand.U8(nodeSize), link, link)
	build.ADDQ(nodes, link)
	push(link, slabs, zero, limit, stack, top)
	build.JMP(operand.LabelRef("pop"))

	build.Label("done")
	build.Store(link.As32(), build.Return("leaf"))
	build.Store(top, build.Return("newTop"))
	build.VZEROUPPER()
	build.RET()

	check(flag.CommandLine.Parse([]string{"-pkg=geometry", "-out=../../geometry/generated_amd64.s", "-stubs=../../geometry/generated_amd64.go"}))
	build.Generate()
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
