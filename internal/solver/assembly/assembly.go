// Package assembly steps bodies that are joined, and the contacts on them, with the direct solver.
//
// A step is the energy-momentum method (Simo and Wong, 1991; Gonzalez, 1999): the implicit midpoint rule, with
// rows that are discrete gradients. Joints then do no work and keep both momenta, at any tension and any spin. Newton's method
// finds the step's mean velocities, with which the bodies move. A second, linear solve makes the velocities that they
// end with agree with the rows, which is also what makes an impact plastic (Brüls, Acary and Cardona, 2014).
//
// A pass is cut into shorter steps while the bodies turn far in one, or Newton's method does not converge.
//
//	fill it               Reset, AddBody, AddImmovable, AddJoint, AddContact, then Prepare
//	take it through a pass   Advance; with contacts that another solver owns, Preview and Commit before that, and Relax and Settle after
//	read the results         Bodies, Reading, StoreContacts
package assembly

import (
	"slices"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/solver/direct"
	"github.com/fulcrum/fulcrum/internal/solver/jointdef"
	"github.com/fulcrum/fulcrum/internal/solver/sparse"
)

// JointMemory is what a joint carries from one pass to the next.
type JointMemory struct {
	Pull      geom.Vec3 // the force of its pin
	Forces    [jointdef.MostRows]float64
	Saturated [jointdef.MostRows]bool
}

// A Pass is what is the same for all of an assembly.
type Pass struct {
	H       float64 // its length
	MaxPush float64 // the greatest speed at which overlap is undone
	Axes    Axes
	// Kicked is set if the velocities hold forces that came all at once, as the pass began.
	Kicked bool
	// Coupled is set if another solver has the contacts, and gives their impulses as kicks.
	Coupled bool
	// Gravity is its strength. It stands for the bodies' accelerations in the tolerances, where those have come as kicks.
	Gravity float64
	// MayStride is set if nothing but a steady gravity acts on the bodies, so that the passes to come can be foreseen.
	MayStride bool
}

// An Assembly is scratch space for some bodies and their constraints. It keeps nothing from one pass to the next.
type Assembly struct {
	// Bodies has those that can be pushed first. Their velocities must be measured from the ground's, if any is immovable or has locks.
	Bodies []Body

	pass     Pass
	system   direct.System // the constraints of the joints come first
	joints   []link
	contacts []contact
	terms    []jointdef.Term // by row
	states   []rowState      // by row
	scales   scales

	passes       int     // that pass.H stands for
	dilation     float64 // by which the pass has been lengthened
	opening      float64 // the kinetic energy that a coupled assembly had before the pass's fall
	stored       float64 // the energy that the springs held as the pass began
	series       float64 // about how many joints in a row add up their give: all of a chain's, and few of a net's
	elapsed      float64 // of the pass
	work         float64 // that motors have done in it, and the springs that hold no energy of their own
	gaping       bool    // a joint was open by more than jointsFirst as the pass began
	kicksSprings bool    // see isKick
	factored     bool    // the system holds the factors of the linear solve under way
}

// link is a joint of the assembly.
type link struct {
	jointdef.Joint
	means  jointdef.Means
	memory *JointMemory
	size   float64 // against which its error is judged
	pin    pinState

	// The impulses that it has carried in the pass: as a kick, in the last step, and the sizes of those in the steps before.
	kick, last      direct.Twist
	linear, angular float64
}

// pinState is what a pin carries from step to step. Its fields are as a row's.
type pinState struct {
	force              geom.Vec3
	resistance, utmost float64
}

// rowState is what a row carries from step to step.
type rowState struct {
	force      float64 // in the last step's move
	spent      float64 // the impulse that it has given in the pass
	resistance float64 // with which it is as good as rigid
	utmost     float64 // the most resistance that it may have
	stiffness  float64 // of a spring: (ωh)², for a pass and the row's two bodies
	kickable   bool    // it is a spring soft enough for its pull to be taken as it is when the pass begins
	saturated  bool    // it ended the last step at a bound
}

// Reset empties the assembly, for a pass.
func (a *Assembly) Reset(pass Pass) {
	s := &a.system
	a.pass, a.Bodies, a.joints, a.contacts, a.terms, a.states = pass, a.Bodies[:0], a.joints[:0], a.contacts[:0], a.terms[:0], a.states[:0]
	s.Moving, s.Constraints, s.Rows, s.Frictions = 0, s.Constraints[:0], s.Rows[:0], s.Frictions[:0]
	a.opening, a.elapsed, a.work, a.dilation, a.passes = 0, 0, 0, 1, 1
}

// AddBody returns a new body that can be pushed, for the caller to fill in. All must be added before anything else is.
func (a *Assembly) AddBody() *Body {
	a.system.Moving++
	return extend(&a.Bodies)
}

// extend appends a zero element and returns it. Filling that in saves building a large struct elsewhere and copying it.
func extend[T any](list *[]T) *T {
	*list = append(*list, make([]T, 1)...)
	return &(*list)[len(*list)-1]
}

// AddImmovable adds a body that keeps its velocity, and returns its index.
func (a *Assembly) AddImmovable(centre geom.Vec3, rotation geom.Quat, velocity direct.Twist) int32 {
	b := extend(&a.Bodies)
	b.Centre, b.Rotation, b.Velocity = centre, rotation, velocity
	return int32(len(a.Bodies) - 1)
}

// Movers returns the bodies that can be pushed.
func (a *Assembly) Movers() []Body { return a.Bodies[:a.system.Moving] }

// AddJoint adds a joint between two bodies, given its anchors from their centres of mass and how far it has travelled.
// All must be added before any contact is.
func (a *Assembly) AddJoint(base, rider int32, settings *jointdef.Settings, onBase, onRider geom.Vec3, travel float64, memory *JointMemory) {
	l, first := extend(&a.joints), len(a.terms)
	l.Settings, l.OnBase, l.OnRider, l.Travel = settings, onBase, onRider, travel
	l.memory, l.pin.force = memory, memory.Pull
	a.Bodies[base].jointed, a.Bodies[rider].jointed = true, true
	a.Bodies[base].joints++
	a.Bodies[rider].joints++
	a.terms = l.Place(&a.Bodies[base].Frame, &a.Bodies[rider].Frame, a.terms)
	for i := range len(a.terms) - first {
		state := extend(&a.states)
		state.force, state.saturated = memory.Forces[i], memory.Saturated[i]
		extend(&a.system.Rows)
	}
	a.addConstraint(base, rider, first).Pinned = settings.HasPin()
}

// addConstraint adds one that has the rows from first on.
func (a *Assembly) addConstraint(bodyA, bodyB int32, first int) *direct.Constraint {
	c := extend(&a.system.Constraints)
	c.A, c.B, c.First, c.End = bodyA, bodyB, int32(first), int32(len(a.system.Rows))
	return c
}

// Prepare follows the last addition. The pattern is a cache, which saves work if it has served the same assembly before.
func (a *Assembly) Prepare(pattern *sparse.Pattern) {
	s := &a.system
	s.Velocities = slices.Grow(s.Velocities[:0], len(a.Bodies))[:len(a.Bodies)]
	for i := range a.Bodies {
		b := &a.Bodies[i]
		if b.Inertia == nil {
			b.Locked.Angular = geom.Vec3{X: 1, Y: 1, Z: 1}
		}
		b.hasLocks = b.Locked.Linear != (geom.Vec3{}) || b.Locked.Angular != (geom.Vec3{})
		b.tumbles = b.jointed && b.Locked.Angular == (geom.Vec3{})
		b.HeldBack = i < int(s.Moving) && b.holdBack() && !b.Struck
		b.Hold()
		b.orient()
		s.Velocities[i] = b.Velocity
		if a.pass.Coupled {
			a.opening += b.energy(&direct.Twist{Linear: b.Velocity.Linear.Sub(b.Fall), Angular: b.Velocity.Angular})
		}
	}
	s.Connect(pattern)
	fill := max(float64(pattern.Products())/float64(s.Moving), 1)
	a.series = max(float64(s.Moving)/float64(fill*fill), 1)
}

// place brings the joints and their terms up to date with the bodies' frames.
func (a *Assembly) place() {
	for i := range a.joints {
		c := &a.system.Constraints[i]
		a.joints[i].Place(&a.Bodies[c.A].Frame, &a.Bodies[c.B].Frame, a.terms[c.First:c.First])
	}
}

// linearize writes the joints' pins and rows for the move that the frames are aimed at.
func (a *Assembly) linearize() {
	for i := range a.joints {
		c, l := &a.system.Constraints[i], &a.joints[i]
		base, rider := &a.Bodies[c.A].Frame, &a.Bodies[c.B].Frame
		if c.First < c.End {
			l.Linearize(base, rider, a.system.RowsOf(c), &l.means)
		}
		if c.Pinned {
			l.LinearizePin(base, rider, &c.Pin)
		}
	}
}

// stiffen adds the joints' geometric stiffness to the matrix, as [jointdef.Joint.Stiffen] describes.
func (a *Assembly) stiffen(weight float64, convex bool) {
	s := &a.system
	s.StiffenPins(weight, convex)
	for i := range a.joints {
		if c := &s.Constraints[i]; c.First < c.End {
			l := &a.joints[i]
			l.Stiffen(s, c, &l.means, weight, convex)
		}
	}
}

// tally adds up the impulses that the rows have given: all of them, or only what is beyond those that were Applied.
func (a *Assembly) tally(all bool) {
	for i := range a.system.Constraints {
		c := &a.system.Constraints[i]
		for k := c.First; k < c.End; k++ {
			r := &a.system.Rows[k]
			a.states[k].spent += r.Impulse
			if !all {
				a.states[k].spent -= r.Applied
			}
		}
		if c.Pin.Impulse != (geom.Vec3{}) || acts(a.system.RowsOf(c)) {
			a.Bodies[c.A].Pushed, a.Bodies[c.B].Pushed = true, true
		}
		if i >= len(a.joints) {
			continue
		}
		l := &a.joints[i]
		if all && a.elapsed > 0 {
			l.linear, l.angular = l.linear+l.last.Linear.Len(), l.angular+l.last.Angular.Len()
		}
		l.last.Linear, l.last.Angular = a.impulseOf(c)
	}
}

// impulseOf returns what a constraint gives its second body, with the torque taken about the anchor.
func (a *Assembly) impulseOf(c *direct.Constraint) (linear, angular geom.Vec3) {
	linear = c.Pin.Impulse
	for k := c.First; k < c.End; k++ {
		if r := &a.system.Rows[k]; a.terms[k].Angular {
			angular = angular.AddScaled(r.AngularB, r.Impulse)
		} else {
			linear = linear.AddScaled(r.Linear, r.Impulse)
		}
	}
	return linear, angular
}

// Reading returns what a joint, counted in the order in which they were added, has carried in the pass.
func (a *Assembly) Reading(i int) jointdef.Reading {
	l := &a.joints[i]
	linear, angular := l.last.Linear.Add(l.kick.Linear), l.last.Angular.Add(l.kick.Angular)
	r := jointdef.Reading{Force: (l.linear + linear.Len()) / a.pass.H, Torque: (l.angular + angular.Len()) / a.pass.H}
	if l.Type != jointdef.Link {
		r.Travel = l.Travel
	}
	return r
}

// remember leaves in each joint's memory what the next pass will start from.
func (a *Assembly) remember() {
	for i := range a.joints {
		c, memory := &a.system.Constraints[i], a.joints[i].memory
		memory.Pull = a.joints[i].pin.force
		for k, state := range a.states[c.First:c.End] {
			memory.Forces[k], memory.Saturated[k] = state.force, state.saturated
		}
	}
}
