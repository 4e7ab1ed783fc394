package kernels

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// BenchmarkSweep times each kernel on constraints that fit the cache.
func BenchmarkSweep(b *testing.B) {
	const lanes = 512
	for _, backend := range slices.Compact([]*backend{fastest(), &plain}) {
		for kind, name := range [Kinds]string{"pin", "ball", "axle", "tether", "point", "patch", "rolling"} {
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
