package decay

import (
	"math"

	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/solver"
)

// Constraints damp whatever they hold, so errors, velocities and impulses die away together.
// A cut in the kernels would slow every sweep. But once all of them are zero they stay so,
// and it is enough to flush them now and then.

const (
	// negligible is the size, in SI units, below which a number is flushed. Its square is still a normal float32.
	negligible = 1e-15
	// FlushHertz is how many flushes there are in a simulated second.
	FlushHertz = 4
)

// FlushMotion zeroes the negligible components of a constrained body's pose and velocities.
func FlushMotion(m *layout.Motion) {
	m.Velocity, m.Spin = CutEach(m.Velocity, negligible), CutEach(m.Spin, negligible)
	m.Pose.Position, m.Pose.Rotation = CutEach(m.Pose.Position, negligible), CutRotation(m.Pose.Rotation, negligible)
}

// FlushLanes zeroes the negligible impulses, gaps and slips of the constraints that are being solved.
func FlushLanes(g *solver.Graph) {
	g.Batches(func(kind kernels.Kind, batch kernels.Batch, _ []solver.ID) {
		if !kind.IsJoint() {
			flushContacts(kind, batch)
			return
		}
		impulses := batch.Impulses(kind)
		for i := range impulses {
			flush(&impulses[i])
		}
	})
}

func flushContacts(kind kernels.Kind, batch kernels.Batch) {
	flushVec(&batch.Contact().Slip)
	flushVec(&batch.Contact().FrictionImpulse)
	points := batch.Points(kind)
	for i := range points {
		flush(&points[i].Gap)
		flush(&points[i].Impulse)
	}
	if kind != kernels.Point {
		flush(&batch.Patch().Slip)
		flush(&batch.Patch().Impulse)
	}
	if kind == kernels.Rolling {
		flushVec(&batch.Rolling().Impulse)
	}
}

func flushVec(v *layout.Vec[kernels.Lanes]) {
	flush(&v.X)
	flush(&v.Y)
	flush(&v.Z)
}

func flush(lanes *kernels.Lanes) {
	const sign = 1 << 31
	for i, x := range lanes {
		bits := math.Float32bits(x)
		if bits&^sign < math.Float32bits(negligible) { // as integers, so that there is no branch to mispredict
			bits = 0
		}
		lanes[i] = math.Float32frombits(bits)
	}
}
