// Package avx2 is the back end that writes kernels as x86-64 SIMD assembly, by way of avo.
// A vector is eight float32 lanes, or four float64 lanes.
//
// avo allocates the general registers. It cannot spill, so package regalloc allocates the vector ones.
package avx2

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"github.com/fulcrum/fulcrum/internal/kernels/gen/backend"
	"github.com/fulcrum/fulcrum/internal/kernels/gen/ir"
)

const suffix = "AVX2"

// Write writes generated_amd64.s and its declarations, generated_amd64.go. Each kernel is a function with the
// suffix AVX2. It rounds its lanes up to a whole batch, and needs a multiple of four rows or slots; none may be zero.
//
// Write uses avo's global context, so a process can call it only once.
func Write(pkg *backend.Package) error {
	build.ConstraintExpr("!purego")
	pool := constants{}
	for _, p := range pkg.Programs {
		writeFunction(p, pool)
	}
	writePrefetchFunctions()

	const stubsFile = "generated_amd64.go"
	assembly, stubs := filepath.Join(pkg.Dir, "generated_amd64.s"), filepath.Join(pkg.Dir, stubsFile)
	if err := flag.CommandLine.Parse([]string{"-pkg=" + pkg.Name, "-out=" + assembly, "-stubs=" + stubs}); err != nil {
		return err
	}
	build.Generate()
	source, err := os.ReadFile(stubs)
	if err != nil {
		return err
	}
	return pkg.WriteGo(stubsFile, string(source)+"\n"+pkg.Dispatch(suffix))
}

// A loop is the part of a kernel that depends on its [ir.Form]. Creating one emits the function's prologue.
type loop interface {
	// lower selects the instructions for a load, a store or another operation that only this form has.
	lower(n *ir.Node, args []*instruction) *instruction
	// emit writes the loop, from the label "loop" to a subtraction that leaves a positive count if there is more to do.
	emit()
}

func writeFunction(p *ir.Program, pool constants) {
	build.TEXT(p.Name+suffix, 0, "func"+p.Signature())
	build.Pragma("noescape")
	b := &block{constants: pool, shared: map[string]*instruction{}}
	s := selector{code: b, float64s: p.Form != ir.Batches, params: loadParam("params"), done: map[*ir.Node]*instruction{}}
	switch p.Form {
	case ir.Batches:
		s.loop = newBatchLoop(p, b)
	case ir.Columns:
		s.loop = newColumnLoop(p, b)
	case ir.Records:
		s.loop = newRecordLoop(p, b)
	}
	if s.float64s {
		s.broadcastParams(p)
		s.hoistInvariants(p)
	}
	for _, n := range p.Body {
		s.lower(n)
	}
	s.loop.emit()
	build.JG(operand.LabelRef("loop"))
	build.VZEROUPPER()
	build.RET()
}

// constants are vectors of read-only data, by the 64 bits that each repeats.
type constants map[uint64]operand.Mem

// vector returns the input that repeats bits.
func (c constants) vector(bits uint64) *instruction {
	if _, ok := c[bits]; !ok {
		c[bits] = build.GLOBL(fmt.Sprintf("constant%016x", bits), attr.RODATA|attr.NOPTR)
		for i := range 4 {
			build.DATA(8*i, operand.U64(bits))
		}
	}
	return &instruction{Home: c[bits]}
}
