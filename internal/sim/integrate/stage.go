// Package integrate is the integrator: it adds gravity to the velocities before the solver runs, and moves the bodies after it.
//
// The arithmetic is in package kernels. Its SIMD kernels take four bodies at a time, and decline those that are out of the ordinary,
// such as one that spins very fast or has bounced. Its general kernels then take those one by one. Which way a body goes depends on its own state alone.
package integrate

import (
	"slices"

	"github.com/fulcrum/fulcrum/internal/kernels"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/sim/aabb"
	"github.com/fulcrum/fulcrum/internal/sim/body"
	"github.com/fulcrum/fulcrum/internal/sim/force"
	"github.com/fulcrum/fulcrum/internal/sim/island"
	"github.com/fulcrum/fulcrum/internal/sim/pass"
	"github.com/fulcrum/fulcrum/internal/sim/pool"
	"github.com/fulcrum/fulcrum/internal/sim/sleep"
)

// The Stage integrates.
type Stage struct {
	Bodies  *body.Store
	Trees   *aabb.Trees
	Islands *island.Set
	Sleep   *sleep.State
	Pairs   *pool.Adjacency
	// Output holds the components that the results are written to.
	Output Output

	pass        *pass.Pass
	velocities  *pass.Velocities
	forces      *force.Stage
	loop        pass.Loop[Stage]
	scratch     []scratch // by worker
	view        kernels.Scene
	accelerated int                   // how many of the awake bodies have had this pass's gravity
	ownFall     layout.IntegratorKind // the flags of the bodies that cannot share the pass's gain and lag
}

// scratch belongs to one worker. The padding keeps workers off each other's cache lines.
type scratch struct {
	rigid                kernels.Rigid
	slots, alike, forced [pass.BodyGrain + 16]body.Slot // with room for a kernel to read ahead
	kicks                force.Scratch
	coasted              int
	spares               spares
	move                 layout.Move // of the body that the general kernels have
	_                    [64]byte
}

// spares stand in for the records that a body lacks. What is written to them is never used.
type spares struct {
	body   layout.Body
	entry  layout.Entry
	frame  layout.Frame
	forces layout.Forcing
	island layout.Drift
}

// Init makes the stage ready.
func (s *Stage) Init(p *pass.Pass, w *pass.Workers, v *pass.Velocities, forces *force.Stage) {
	s.pass, s.velocities, s.forces, s.scratch = p, v, forces, make([]scratch, w.Pool().Size())
	s.loop.Init(w, s)
}

// In this stage a task lists the bodies that need the attention of the trees First, those that have diverged Second, and those held back Third.

// showKernels tells the kernels where the scene's arrays are, and how the pass stands.
func (s *Stage) showKernels() {
	v, p := &s.view, s.pass
	s.Bodies.ShowKernels(v)
	v.Body, v.Entry = kernels.Whole(s.velocities.Records), kernels.Whole(s.velocities.Entries)
	if islands := s.Islands.All; len(islands) > 0 {
		v.Drift = kernels.TableOf(islands, &islands[0].Drift)
	}
	v.Last = 0
	if p.IsLast() {
		v.Last = 1
	}
	v.H, v.PerTension, v.Gain, v.Lag = p.H, tensionMargin*p.H*p.H, kernels.Vec(p.Gain), kernels.Vec(p.Lag)
	v.DriftOrigin, v.DriftVelocity = kernels.Vec(s.Trees.Drift.Origin), kernels.Vec(s.Trees.Drift.Velocity)
}

// show points the general kernels at a body's records, and at the worker's move. The solver has records for it if solved is set.
func (s *Stage) show(one *kernels.One, slot body.Slot, w *scratch, solved bool) {
	bodies, spare := s.Bodies, &w.spares
	m := &bodies.Motions[slot]
	one.Motion, one.Odometer, one.Mass = (*layout.Motion)(m), &bodies.Odometers[slot], &bodies.PropertiesOf(m).MassProperties
	one.Body, one.Entry, one.Frame, one.Forces, one.Island, one.Move = &spare.body, &spare.entry, &spare.frame, &spare.forces, &spare.island, &w.move
	if m.ForcesAt != 0 {
		one.Forces = &bodies.ForcesOn(m).Forcing
	}
	if solved {
		one.Body, one.Entry = &s.velocities.Records[slot], &s.velocities.Entries[slot]
	}
}

// showSolved is show for a body that the solver has had, if it is constrained.
func (s *Stage) showSolved(one *kernels.One, slot body.Slot, w *scratch) {
	m := &s.Bodies.Motions[slot]
	s.show(one, slot, w, m.IsConstrained)
	if m.IsConstrained {
		one.Island = &s.Islands.Of(slot).Drift
		if m.IsJointed {
			one.Frame = &s.Bodies.Frames[slot]
		}
	}
}

// partition divides some slots into those whose bodies may only be falling, and those that have any of some flags.
func (w *scratch) partition(links []layout.IslandLink, slots []body.Slot, flags layout.IntegratorKind) (plain, forced []body.Slot) {
	if !slices.ContainsFunc(slots, func(slot body.Slot) bool { return links[slot].Integrator&flags != 0 }) {
		return slots, nil
	}
	plain, forced = w.alike[:0], w.forced[:0]
	for _, slot := range slots {
		if links[slot].Integrator&flags != 0 {
			forced = append(forced, slot)
		} else {
			plain = append(plain, slot)
		}
	}
	return plain, forced
}

// refit gives new AABBs to bodies that have escaped from theirs.
func (s *Stage) refit(slots []body.Slot, ahead float64, t *pass.Task) {
	for _, slot := range slots {
		s.Trees.Fit(s.Bodies.At(slot), ahead)
		if s.Bodies.Motions[slot].AABBStale {
			t.First = append(t.First, slot)
		}
	}
}

// halt stops a body that has diverged, and lists it.
func (s *Stage) halt(slot body.Slot, t *pass.Task) {
	s.Bodies.Halt(slot)
	t.Second = append(t.Second, slot)
}
