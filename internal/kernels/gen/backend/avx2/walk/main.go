// Command walk writes AVX2 versions of the BVH traversals and the scans of hulls in package geometry, where the methods are explained.
// They branch, which package ir cannot express, so they are written by hand; tests hold them to the same bits as the Go.
// A node's four children are the four lanes, and so are a leaf's triangles and four vertices of a hull.
package main

import (
	"flag"
	"log"
	"os"
	"regexp"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/fulcrum/fulcrum/internal/kernels/gen/backend/walks"
)

const output = walks.Dir + "/generated_amd64.s"

func load(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// argument returns where an argument is.
func argument(name string) operand.Mem {
	at, err := build.Param(name).Resolve()
	check(err)
	return at.Addr
}

// returned returns where a result goes.
func returned(name string) operand.Mem {
	at, err := build.Return(name).Resolve()
	check(err)
	return at.Addr
}

func broadcast(from operand.Mem) reg.VecVirtual {
	to := build.YMM()
	build.VBROADCASTSD(from, to)
	return to
}

func main() {
	build.ConstraintExpr("!purego")
	writeNext()
	writeRay()
	writeOverlap()
	writeFarthest()
	writeBelow()
	check(flag.CommandLine.Parse([]string{"-pkg=geometry", "-out=" + output, "-stubs=" + walks.Dir + "/generated_amd64.go"}))
	build.Generate()
	text, err := os.ReadFile(output)
	check(err)
	if register := regexp.MustCompile(`\b[XY](1[6-9]|[23]\d)\b`).Find(text); register != nil {
		log.Fatalf("avo has used %s, which AVX2 does not have; keep fewer vectors alive", register)
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
