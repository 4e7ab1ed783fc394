package main

import (
	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/fulcrum/fulcrum/internal/kernels/gen/backend/walks"
)

// integers returns a vector of four 64-bit constants.
func integers(name string, values ...uint64) operand.Mem {
	table := build.GLOBL(name, attr.RODATA|attr.NOPTR)
	for i := range 4 {
		build.DATA(8*i, operand.U64(values[i%len(values)]))
	}
	return table
}

// dotOf returns the scalar products of two sets of four vectors, summed in the order that geom.Vec3.Dot does.
func dotOf(a [3]operand.Op, b [3]reg.VecVirtual) reg.VecVirtual {
	sum := build.YMM()
	build.VMULPD(a[0], b[0], sum)
	for axis := 1; axis < 3; axis++ {
		product := build.YMM()
		build.VMULPD(a[axis], b[axis], product)
		build.VADDPD(product, sum, sum)
	}
	return sum
}

// writeFarthest writes the AVX2 version of geometry's farthestGo. There is at least one quad.
func writeFarthest() {
	first, step, keep := integers("firstNumbers", 0, 1, 2, 3), integers("fours", 4), integers("untagged", ^uint64(walks.MostScanned-1))
	lowest := integers("minusInfinity", 0xfff<<52)
	build.TEXT("farthestAVX2", attr.NOSPLIT, "func"+walks.Farthest)
	build.Pragma("noescape")
	quads, count := operand.Mem{Base: load("quads")}, load("count")
	direction := [3]reg.VecVirtual{broadcast(argument("x")), broadcast(argument("y")), broadcast(argument("z"))}
	numbers, most := build.YMM(), build.YMM()
	build.VMOVDQU(first, numbers)
	build.VMOVDQU(lowest, most)

	build.Label("quad")
	along := dotOf([3]operand.Op{quads, quads.Offset(walks.QuadAxisSize), quads.Offset(2 * walks.QuadAxisSize)}, direction)
	build.VANDPD(keep, along, along)
	build.VORPD(numbers, along, along)
	build.VMAXPD(most, along, most) // it keeps most if along is NaN
	build.VPADDQ(step, numbers, numbers)
	build.ADDQ(operand.U8(walks.QuadSize), quads.Base)
	build.DECQ(count)
	build.JNZ(operand.LabelRef("quad"))

	other := build.XMM()
	build.VEXTRACTF128(operand.U8(1), most, other)
	build.VMAXPD(other, most.AsX(), most.AsX())
	build.VPERMILPD(operand.U8(1), most.AsX(), other)
	build.VMAXSD(other, most.AsX(), other)
	build.VMOVSD(other, returned("tagged"))
	build.VZEROUPPER()
	build.RET()
}

// writeBelow writes the AVX2 version of geometry's belowGo. It takes the quads from the last, of which there is at least one.
func writeBelow() {
	magnitude := integers("unsigned", 1<<63-1)
	build.TEXT("belowAVX2", attr.NOSPLIT, "func"+walks.Below)
	build.Pragma("noescape")
	quads, count, cone, set := operand.Mem{Base: load("last")}, load("count"), operand.Mem{Base: load("cone")}, build.GP64()
	var apex, up, arm [3]reg.VecVirtual
	for axis := range 3 {
		apex[axis], up[axis], arm[axis] = broadcast(cone.Offset(8*axis)), broadcast(cone.Offset(walks.UpAt+8*axis)), build.YMM()
	}
	sineSq := broadcast(cone.Offset(walks.SineSqAt))
	build.XORL(set.As32(), set.As32())

	build.Label("quad")
	for axis := range 3 {
		build.VMOVUPD(quads.Offset(axis*walks.QuadAxisSize), arm[axis])
		build.VSUBPD(apex[axis], arm[axis], arm[axis])
	}
	arms := [3]operand.Op{arm[0], arm[1], arm[2]}
	height, lengthSq, signedSq, signs := dotOf(arms, up), dotOf(arms, arm), build.YMM(), build.GP64()
	build.VANDPD(magnitude, height, signedSq)
	build.VMULPD(height, signedSq, signedSq)
	build.VMULPD(sineSq, lengthSq, lengthSq)
	build.VADDPD(lengthSq, signedSq, signedSq)
	build.VMOVMSKPD(signedSq, signs.As32())
	build.SHLQ(operand.U8(4), set)
	build.ORQ(signs, set)
	build.SUBQ(operand.U8(walks.QuadSize), quads.Base)
	build.DECQ(count)
	build.JNZ(operand.LabelRef("quad"))

	build.Store(set, build.Return("set"))
	build.VZEROUPPER()
	build.RET()
}
