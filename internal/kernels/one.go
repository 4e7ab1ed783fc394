package kernels

import (
	"unsafe"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
)

// The kernels in this file take one record at a time, and are always plain Go. Each is given an array of pointers to its records.

// One points to the records of a rigid body of any sort. For each that the body lacks it must point to a spare, in which Forces is zero.
type One struct {
	Motion   *layout.Motion
	Odometer *layout.Odometer
	Body     *layout.Body
	Entry    *layout.Entry
	Frame    *layout.Frame
	Mass     *layout.MassProperties
	Forces   *layout.Forcing
	Island   *layout.Drift
	Move     *layout.Move
}

// ApplyGravity adds the pass's gravity, and loads the solver's velocity as measured from the ground. It reports whether the body
// is about to leave its fat AABB. If the body has diverged it does nothing, and done is false.
func (o *One) ApplyGravity(pass *layout.Stepping[float64]) (done, escapes bool) {
	outcome := gravityOneGo(unsafe.Pointer(o), &pass.H)
	return outcome != wasDeclined, outcome == leftAABB
}

// Translate adds what the solve stage has done to the velocity, and moves the body by that and by Move.Shift. It fills in
// the Move, but does not turn the body. If the solver has made the body diverge it does nothing, and reports false.
func (o *One) Translate(pass *layout.Stepping[float64]) bool {
	outcome := translateOneGo(unsafe.Pointer(o), &pass.H)
	return outcome != wasDeclined
}

// RecordMove tells the solver and the narrow phase of a Move that has been made, and reports whether the body has left its fat AABB.
func (o *One) RecordMove(pass *layout.Stepping[float64]) (escaped bool) {
	outcome := recordMoveOneGo(unsafe.Pointer(o), &pass.H)
	return outcome == leftAABB
}

// StoreVelocity adds what the relax stage has done to the velocity. If that makes the body diverge it does nothing, and reports false.
func (o *One) StoreVelocity(pass *layout.Stepping[float64]) bool {
	outcome := storeVelocityOneGo(unsafe.Pointer(o), &pass.H)
	return outcome != wasDeclined
}

// Precess takes the rotation and the spin of a torque-free body through a step of length h, given its inertia in its own axes and the
// inverse of that. Each iteration multiplies the error by up to shrink, which must be at most 1/8; there are enough to bring it near tolerance.
func Precess(m *layout.Motion, inertia, inverse *geom.Mat3, h, shrink, tolerance float64) {
	tables := [...]unsafe.Pointer{unsafe.Pointer(m), unsafe.Pointer(inertia), unsafe.Pointer(inverse)}
	switch at, cube := unsafe.Pointer(&tables), shrink*shrink*shrink; {
	case cube*shrink <= tolerance:
		precess3Go(at, &h)
	case cube*cube*shrink <= tolerance:
		precess6Go(at, &h)
	default:
		precess12Go(at, &h)
	}
}

// SolveNormal is one iteration of the contact solver on the normal impulses of a manifold.
func SolveNormal(m *layout.Manifold) {
	if m.Count == 1 {
		solvePointGo(unsafe.Pointer(&m), nil)
	} else {
		solvePointsGo(unsafe.Pointer(&m), nil)
	}
}

// SolveFriction is one iteration on its sliding friction.
func SolveFriction(m *layout.Manifold) {
	solveFrictionGo(unsafe.Pointer(&m), nil)
}
