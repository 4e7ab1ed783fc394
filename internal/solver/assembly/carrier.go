package assembly

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/solver/direct"
)

// Scenery that moves, or a conveyor, does work on an assembly, so no energy is kept in the bubble's frame. But in a frame that
// goes with such a carrier it does none. A result that gains energy in the frame of every carrier is taken for a failed solve.

// A carrier is a rigid motion, given by the velocity of its centre.
type carrier struct {
	centre   geom.Vec3
	velocity direct.Twist
}

// carriers yields the motion of each thing that the assembly cannot push, and that of each conveyor's surface among them.
// The first is that of the bubble.
func (m *Model) carriers(yield func(*carrier) bool) {
	if !yield(&carrier{}) {
		return
	}
	moving := m.system.Moving
	for i := int(moving); i < len(m.Bodies); i++ {
		if b := &m.Bodies[i]; b.Velocity != (direct.Twist{}) && !yield(&carrier{b.Centre, b.Velocity}) {
			return
		}
	}
	for i := range m.contacts {
		ends, surface := &m.system.Constraints[len(m.joints)+i], m.contacts[i].surface
		belt := max(ends.A, ends.B)
		if belt < moving || surface == (geom.Vec3{}) {
			continue
		}
		if belt == ends.A {
			surface = surface.Neg()
		}
		if b := &m.Bodies[belt]; !yield(&carrier{b.Centre, direct.Twist{Linear: b.Velocity.Linear.Add(surface), Angular: b.Velocity.Angular}}) {
			return
		}
	}
}

// energyOver returns the kinetic energy that the movers have in a carrier's frame: as they are, and with the velocities that have been solved for.
func (m *Model) energyOver(c *carrier) (had, has float64) {
	for i := range m.system.Moving {
		b, solved := &m.Bodies[i], &m.system.Velocities[i]
		linear, angular := c.velocity.Linear.Add(c.velocity.Angular.Cross(b.Centre.Sub(c.centre))), c.velocity.Angular
		had += b.energyOf(b.Velocity.Linear.Sub(linear), b.Velocity.Angular.Sub(angular))
		has += b.energyOf(solved.Linear.Sub(linear), solved.Angular.Sub(angular))
	}
	return had, has
}

// isPassive reports whether the velocities that have been solved for add no energy in the frame of some carrier.
func (m *Model) isPassive() bool {
	for c := range m.carriers {
		if had, has := m.energyOver(c); has-had <= energyMargin*had {
			return true
		}
	}
	return false
}
