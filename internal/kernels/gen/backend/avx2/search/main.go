// Command search writes the AVX2 version of the search for overlaps in package broadphase, where the method is explained.
// It branches, which package ir cannot express, so it is written by hand; a test holds it to the same results as the Go.
package main

import (
	"flag"
	"log"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// dir is the package's folder, from the root of this module, where go generate runs the command.
const dir = "../../broadphase"

// Sizes and offsets in bytes.
const (
	// A node begins with its box. One vector from its start holds the lower corner, and one from upperAt ends with the upper.
	nodeSizeLog2, upperAt   = 6, 16
	skipAt, itemAt, lacksAt = 48, 56, 60

	// A search has the greatest values of the first of those vectors, the least of the second, and its filter.
	leastAt, oneOfAt, andOneOfAt = 32, 64, 68
)

// mostScanned is the number of nodes in a small branch.
const mostScanned = 31

func main() {
	build.ConstraintExpr("!purego")
	build.TEXT("searchAVX2", attr.NOSPLIT, "func(nodes *float64, at, end int, search *float64, found *int32, room int) (count, next int)")
	build.Pragma("noescape")
	load := func(name string) operand.Mem { return operand.Mem{Base: build.Load(build.Param(name), build.GP64())} }
	nodes, at, end, search, found, room := load("nodes"), load("at").Base, load("end").Base, load("search"), load("found"), load("room").Base
	most, least, oneOf, andOneOf, count := build.YMM(), build.YMM(), build.GP32(), build.GP32(), build.GP64()
	build.VMOVUPD(search, most)
	build.VMOVUPD(search.Offset(leastAt), least)
	build.MOVL(search.Offset(oneOfAt), oneOf)
	build.MOVL(search.Offset(andOneOfAt), andOneOf)
	build.XORL(count.As32(), count.As32())

	node, met, item, limit := operand.Mem{Base: build.GP64()}, build.GP64(), build.GP32(), build.GP64()
	// test sets met to the lanes of a node that overlap, or jumps if the filter turns it away.
	test := func(filtered operand.LabelRef) {
		const lessOrEqual, greaterOrEqual = 2, 13
		below, above, tags := build.YMM(), build.YMM(), build.GP32()
		build.MOVQ(at, node.Base)
		build.SHLQ(operand.U8(nodeSizeLog2), node.Base)
		build.ADDQ(nodes.Base, node.Base)
		build.VCMPPD(operand.U8(greaterOrEqual), node, most, below)
		build.VCMPPD(operand.U8(lessOrEqual), node.Offset(upperAt), least, above)
		build.VANDPD(below, above, above)
		build.VMOVMSKPD(above, met.As32())
		build.MOVL(node.Offset(lacksAt), tags)
		build.NOTL(tags)
		for _, wanted := range []operand.Op{oneOf, andOneOf} {
			build.TESTL(wanted, tags)
			build.JZ(filtered)
		}
	}

	const allLanes = 15
	build.Label("visit")
	test("skip")
	build.CMPL(met.As32(), operand.U8(allLanes))
	build.JNE(operand.LabelRef("skip"))
	build.MOVLQZX(node.Offset(skipAt), limit)
	size := build.GP64()
	build.MOVQ(limit, size)
	build.SUBQ(at, size)
	build.CMPQ(size, operand.U8(mostScanned))
	build.JLE(operand.LabelRef("scan"))
	build.INCQ(at)
	build.JMP(operand.LabelRef("visit"))

	// Every node of a small branch is tried, since that costs less than guessing wrongly which can be skipped.
	build.Label("scan")
	test("next")
	build.MOVL(node.Offset(itemAt), item)
	build.MOVL(item, found.Idx(count, 4))
	build.SARL(operand.U8(31), item)
	build.ADDL(item, met.As32())
	build.INCL(met.As32())
	build.SHRL(operand.U8(4), met.As32()) // 1 if all the lanes were set, and it is a leaf
	build.ADDQ(met, count)
	build.Label("next")
	build.INCQ(at)
	build.CMPQ(count, room)
	build.JGE(operand.LabelRef("done"))
	build.CMPQ(at, limit)
	build.JL(operand.LabelRef("scan"))
	build.CMPQ(at, end)
	build.JL(operand.LabelRef("visit"))
	build.JMP(operand.LabelRef("done"))

	build.Label("skip")
	build.MOVLQZX(node.Offset(skipAt), at)
	build.CMPQ(at, end)
	build.JL(operand.LabelRef("visit"))

	build.Label("done")
	build.Store(count, build.Return("count"))
	build.Store(at, build.Return("next"))
	build.VZEROUPPER()
	build.RET()

	if err := flag.CommandLine.Parse([]string{"-pkg=broadphase", "-out=" + dir + "/generated_amd64.s", "-stubs=" + dir + "/generated_amd64.go"}); err != nil {
		log.Fatal(err)
	}
	build.Generate()
}
