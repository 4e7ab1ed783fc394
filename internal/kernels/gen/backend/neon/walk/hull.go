package main

import (
	"math"

	"github.com/fulcrum/fulcrum/internal/kernels/gen/backend/neon/a64"
	"github.com/fulcrum/fulcrum/internal/kernels/gen/backend/walks"
)

// pairOf loads the first (0) or the last (1) two vertices of a quad.
func pairOf(f *function, quad a64.R, half int) (pair [3]a64.V) {
	for axis := range pair {
		pair[axis] = f.load(quad.At(axis*walks.QuadAxisSize + 16*half))
	}
	return pair
}

// writeFarthest writes the NEON version of geometry's farthestGo. There is at least one quad.
func writeFarthest(f *function) {
	f.UseConstants()
	quads, count, lowest := f.Param("quads", 0), f.Param("count", 1), math.Float64bits(math.Inf(-1))
	direction := [3]a64.V{f.floatParam("x", 2), f.floatParam("y", 3), f.floatParam("z", 4)}
	numbers, most := [2]a64.V{f.constant(0, 1), f.constant(2, 3)}, [2]a64.V{f.constant(lowest, lowest), f.constant(lowest, lowest)}
	step, tag := f.constant(4, 4), f.constant(walks.MostScanned-1, walks.MostScanned-1)

	f.Label("quad")
	for half := range 2 {
		along := f.dot(f.v(), pairOf(f, quads, half), direction)
		f.Select(along, tag, numbers[half], along)
		f.Select(most[half], f.result(a64.FCmGT, along, most[half]), along, most[half]) // a tag makes a NaN of infinity
		f.update(a64.Add, numbers[half], step)
	}
	f.Go("ADD $%d, %v", walks.QuadSize, quads)
	f.Go("SUBS $1, %v", count)
	f.Go("BGT quad")

	both := f.update(a64.FMax, most[0], most[1])
	f.Go("FMOVD F%d, tagged+40(FP)", f.update(a64.FMax, both, f.result(a64.Zip2, both, both)))
}

// writeBelow writes the NEON version of geometry's belowGo. It takes the quads from the last, of which there is at least one.
func writeBelow(f *function) {
	f.UseConstants()
	quads, count, cone := f.Param("last", 0), f.Param("count", 1), f.Param("cone", 2)
	var apex, up [3]a64.V
	for axis := range 3 {
		apex[axis], up[axis] = f.broadcast(cone.At(8*axis)), f.broadcast(cone.At(walks.UpAt+8*axis))
	}
	sineSq, set, bits := f.broadcast(cone.At(walks.SineSqAt)), f.constant(0, 0), [2]a64.V{f.constant(1, 2), f.constant(4, 8)}

	f.Label("quad")
	f.update(a64.Shl4, set)
	for half := range 2 {
		arm := pairOf(f, quads, half)
		for axis := range arm {
			f.update(a64.FSub, arm[axis], apex[axis])
		}
		height, lengthSq := f.dot(f.v(), arm, up), f.dot(f.v(), arm, arm)
		signedSq := f.update(a64.FMul, height, f.result(a64.FAbs, height))
		f.Select(set, bits[half], f.update(a64.CmLT0, f.update(a64.FAdd, signedSq, f.update(a64.FMul, lengthSq, sineSq))), set)
	}
	f.Go("SUB $%d, %v", walks.QuadSize, quads)
	f.Go("SUBS $1, %v", count)
	f.Go("BGT quad")
	f.Go("FMOVD F%d, set+24(FP)", f.update(a64.AddP, set, set))
}
