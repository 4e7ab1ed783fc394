package assembly

import (
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/solver/direct"
)

// asOneBody returns the assembly's centre of mass and its velocity, and the angular momentum and the inertia about that.
func (g *meter) asOneBody() (centre, velocity, momentum geom.Vec3, inertia geom.Mat3) {
	movers := g.model.Movers()
	for i := range movers {
		b := &movers[i]
		share := b.Mass / g.scales.mass
		centre, velocity = centre.AddScaled(b.Centre.Add(b.shift()), share), velocity.AddScaled(b.Velocity.Linear, share)
	}
	for i := range movers {
		b := &movers[i]
		r := b.Centre.Add(b.shift()).Sub(centre)
		momentum = momentum.Add(apply(&b.inertia, b.Velocity.Angular)).AddScaled(r.Cross(b.Velocity.Linear.Sub(velocity)), b.Mass)
		square := r.LenSq()
		inertia = inertia.Add(b.inertia).Add(geom.Diagonal(geom.Vec3{X: square, Y: square, Z: square}).Add(geom.Outer(r, r.Neg())).Scale(b.Mass))
	}
	return centre, velocity, momentum, inertia
}

// spinOf returns the spin that some angular momentum gives a rigid body.
func spinOf(momentum geom.Vec3, inertia geom.Mat3) geom.Vec3 {
	// Point masses in a line have no moment about it.
	least := float64(1e-9 * (inertia.X.X + inertia.Y.Y + inertia.Z.Z))
	inverse, _ := inertia.Add(geom.Diagonal(geom.Vec3{X: least, Y: least, Z: least})).Inverse()
	return inverse.Apply(momentum)
}

// rigidMotion returns the centre of mass, and the motion about it of one rigid body with the assembly's momenta.
func (g *meter) rigidMotion() (geom.Vec3, direct.Twist) {
	centre, velocity, momentum, inertia := g.asOneBody()
	return centre, direct.Twist{Linear: velocity, Angular: spinOf(momentum, inertia)}
}

// isIsolated reports whether nothing outside can give the assembly a torque. It must be in its falling frame.
func (g *meter) isIsolated() bool {
	m, pass := g.model, &g.clock.pass
	if len(m.contacts) > 0 || len(m.Bodies) > int(m.system.Moving) || pass.Coupled || pass.Axes.Turning {
		return false
	}
	for i := range m.Bodies {
		if b := &m.Bodies[i]; b.hasLocks || b.HeldBack || b.Acceleration != (geom.Vec3{}) {
			return false
		}
	}
	return true
}

// keepMomentum gives an isolated assembly back the angular momentum that it had before a pass, as a turn of the whole.
//
// A joint's damper resists the turning of its stretch, which is a slight drag on a spin. Stiffer joints make that
// negligible, but between very unlike masses they cannot be stiff enough. A greater change than drag is left to stand.
func (g *meter) keepMomentum(before geom.Vec3) {
	centre, _, after, inertia := g.asOneBody()
	lost := before.Sub(after)
	if !(lost.LenSq() < mostDrag*mostDrag*before.LenSq()) {
		return
	}
	spin := spinOf(lost, inertia)
	for i := range g.model.Bodies {
		b := &g.model.Bodies[i]
		b.Velocity.Linear, b.Velocity.Angular = b.Velocity.Linear.Add(spin.Cross(b.Centre.Sub(centre))), b.Velocity.Angular.Add(spin)
	}
}
