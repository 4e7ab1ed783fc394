package pass

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/kernels/layout"
	"github.com/fulcrum/fulcrum/internal/room"
	"github.com/fulcrum/fulcrum/internal/sim/body"
)

// Velocities are the solver's float32 copies of the constrained bodies' velocities, each measured from that of the body's island.
// Only what the solver changes is added back to the float64 state, so a body that it leaves alone keeps every digit.
type Velocities struct {
	// By slot: what the solver works on, and what it was given.
	Records []layout.Body
	Entries []layout.Entry

	// Loaded is set if integrating the velocities has loaded every awake body, as measured from the ground.
	Loaded bool
	// These bodies have changed since, and must be loaded again.
	Outdated, Bounced []body.Slot
}

// Reserve makes room for every body of a store.
func (v *Velocities) Reserve(bodies *body.Store) {
	last := bodies.Slots() - 1
	v.Records, v.Entries = room.Reach(v.Records, last), room.Reach(v.Entries, last)
}

// Load gives the solver a body's velocity, less one that is common to its island.
func (v *Velocities) Load(bodies *body.Store, slot body.Slot, common geom.Vec3) {
	m, record, entry := &bodies.Motions[slot], &v.Records[slot], &v.Entries[slot]
	relative := m.Velocity.Sub(common)
	body.Narrow(&entry.Linear, relative)
	body.Narrow(&entry.Angular, m.Spin)
	body.Narrow(&record.Velocity.Linear, relative)
	body.Narrow(&record.Velocity.Angular, m.Spin)
	*record.Tension(), *entry.CCDThreshold(), *entry.Reach() = 0, float32(bodies.PropertiesOf(m).CCDThreshold), m.Reach
}

// Initial returns the velocity that a body was loaded with.
func (v *Velocities) Initial(slot body.Slot) body.Twist {
	return body.WidenTwist((*layout.Twist)(&v.Entries[slot]))
}

// Current returns the velocity that the solver has for a body.
func (v *Velocities) Current(slot body.Slot) body.Twist {
	return body.WidenTwist(&v.Records[slot].Velocity)
}

// Moved returns how far a body has gone and turned in the pass, once positions have been integrated.
func (v *Velocities) Moved(slot body.Slot) body.Twist { return body.WidenTwist(&v.Records[slot].Moved) }
