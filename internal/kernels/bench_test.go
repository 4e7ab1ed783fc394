package kernels

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// BenchmarkSweep times each kernel on constraints that fit the cache.
func BenchmarkSweep(b *testing.B) {
	const lanes = 512
	for _, backend := range slices.Compact([]*backend{fastest(), &portable}) {
		for kind, name := range [Kinds]string{"pin", "socket", "hinge", "slider", "weld", "distance", "link", "point", "line", "patch", "rolling"} {
			for stage := range stages {
				kind := Kind(kind)
				if stage == Factor && !kind.IsJoint() {
					continue
				}
				b.Run(fmt.Sprint(backend.name, "/", name, "/", [...]string{"warm", "solve", "relax", "factor"}[stage]), func(b *testing.B) {
					batches, bodies := randomBatches(rand.New(rand.NewPCG(1, 1)), kind, lanes)
					records, start := Records{slices.Clone(bodies), make([]layout.Frame, len(bodies))}, slices.Clone(batches)
					pass := layout.Pass[float32]{H: 0.004, InvH: 250, WarmScale: 1, Damping: 10, MaxPush: 3}
					for i := 0; b.Loop(); i++ {
						if i%16 == 0 { // before random constraints run away
							copy(records.Bodies, bodies)
							copy(batches, start)
						}
						backend.sweep(kind, stage, batches, lanes, &records, &pass)
					}
					b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/lanes, "ns/constraint")
				})
			}
		}
	}
}

// BenchmarkMove times the step of point masses that fit the cache, each with a spring and friction.
func BenchmarkMove(b *testing.B) {
	const n = 512
	p := Particles{
		Position: make([]components.Position, n), Velocity: make([]components.Velocity, n), Body: make([]components.Body, n), Trail: make([]Trail, n), NoRestLengths: true,
		Spring:   slices.Repeat([]components.Spring{{Stiffness: 50}}, n),
		Friction: slices.Repeat([]components.Friction{{Dry: 1e-9, Viscous: 1e-9, Quadratic: 1e-9}}, n),
	}
	for _, useSIMD := range []bool{true, false} {
		b.Run(fmt.Sprint("vectors=", useSIMD), func(b *testing.B) {
			for b.Loop() {
				move(&p, &Substep{Dt: 0.004, Gravity: layout.Vec[float64]{Y: -9.81}}, useSIMD)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/n, "ns/particle")
		})
	}
}
