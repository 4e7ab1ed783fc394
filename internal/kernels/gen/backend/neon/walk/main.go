// Command walk writes NEON versions of the BVH traversals and the scans of hulls in package geometry, where the methods are explained.
// They branch, which package ir cannot express, so they are written by hand; tests hold them to the same bits as the Go.
// Four children of a node, or four vertices of a hull, are two vectors of float64.
package main

import (
	"log"

	"github.com/fulcrum/fulcrum/internal/kernels/gen/backend"
	"github.com/fulcrum/fulcrum/internal/kernels/gen/backend/neon/a64"
	"github.com/fulcrum/fulcrum/internal/kernels/gen/backend/walks"
)

func main() {
	var file a64.File
	write := func(name, signature string, argBytes int, body func(*function)) {
		file.Function(name+"NEON", signature, argBytes, func(f *a64.Func) { body(&function{Func: f}) })
	}
	write("next", walks.Next, 56, writeNext)
	write("cast", walks.Cast, 68, writeRay)
	write("leaves", walks.Leaves, 40, writeOverlap)
	write("farthest", walks.Farthest, 48, writeFarthest)
	write("below", walks.Below, 32, writeBelow)
	if err := file.Write(&backend.Package{Name: "geometry", Dir: walks.Dir}, ""); err != nil {
		log.Fatal(err)
	}
}

// A function hands out vector registers as a stack.
type function struct {
	*a64.Func
	taken a64.V
}

func (f *function) v() a64.V {
	if f.taken == 32 {
		log.Fatal("a walk needs more vector registers than there are")
	}
	f.taken++
	return f.taken - 1
}

// scope frees the vector registers that body takes.
func (f *function) scope(body func()) {
	taken := f.taken
	body()
	f.taken = taken
}

// result applies an instruction to float64s, into a new register.
func (f *function) result(op a64.Op, operands ...a64.V) a64.V {
	v := f.v()
	f.Vector(op, a64.D2, v, operands...)
	return v
}

// update applies an instruction to v and any other float64s, into v.
func (f *function) update(op a64.Op, v a64.V, others ...a64.V) a64.V {
	f.Vector(op, a64.D2, v, append([]a64.V{v}, others...)...)
	return v
}

func (f *function) load(from a64.Mem) a64.V {
	v := f.v()
	f.Load(v, from)
	return v
}

func (f *function) constant(low, high uint64) a64.V { return f.load(f.Constants([2]uint64{low, high})) }

func (f *function) broadcast(from a64.Mem) a64.V {
	v := f.v()
	f.Broadcast(a64.D2, v, from)
	return v
}

// floatParam broadcasts the float64 that is the i'th word of the parameters.
func (f *function) floatParam(name string, i int) a64.V {
	v := f.v()
	f.Go("FMOVD %s+%d(FP), F%d", name, 8*i, v)
	f.Dup(a64.D2, v, v, 0)
	return v
}

// dot gives sum the scalar products of two pairs of vectors, added in the order that geom.Vec3.Dot does. It may be a[0].
func (f *function) dot(sum a64.V, a, b [3]a64.V) a64.V {
	f.Vector(a64.FMul, a64.D2, sum, a[0], b[0])
	for axis := 1; axis < 3; axis++ {
		f.scope(func() { f.update(a64.FAdd, sum, f.result(a64.FMul, a[axis], b[axis])) })
	}
	return sum
}
