package assembly

import "github.com/fulcrum/fulcrum/geom"

// An assembly that nothing holds is stepped in a frame that falls with its centre of mass.
// That centre then follows its parabola exactly, and how fast it goes makes no difference to the rest.

// fall is the motion of such a frame as the pass begins.
type fall struct{ velocity, acceleration geom.Vec3 }

// isAnchored reports whether something ties the assembly to the ground's velocity.
func (m *Model) isAnchored() bool {
	for i := range m.Bodies {
		if i >= int(m.system.Moving) || m.Bodies[i].Locked.Linear != (geom.Vec3{}) {
			return true
		}
	}
	return false
}

// enterFallingFrame takes the motion of the centre of mass out of that of the bodies, unless the assembly is anchored.
func (m *Model) enterFallingFrame() (f fall) {
	if m.isAnchored() {
		return f
	}
	// Measuring from one of the bodies leaves no rounding where all move alike.
	first := fall{m.Bodies[0].Velocity.Linear, m.Bodies[0].Acceleration}
	var mass float64
	for i := range m.Bodies {
		b := &m.Bodies[i]
		mass += b.Mass
		f.velocity, f.acceleration = f.velocity.AddScaled(b.Velocity.Linear.Sub(first.velocity), b.Mass), f.acceleration.AddScaled(b.Acceleration.Sub(first.acceleration), b.Mass)
	}
	f = fall{first.velocity.AddScaled(f.velocity, 1/mass), first.acceleration.AddScaled(f.acceleration, 1/mass)}
	for i := range m.Bodies {
		b := &m.Bodies[i]
		b.Velocity.Linear, b.Acceleration = b.Velocity.Linear.Sub(f.velocity), b.Acceleration.Sub(f.acceleration)
	}
	return f
}

// leaveFallingFrame gives that motion back, at the end of a pass of length h.
func (m *Model) leaveFallingFrame(f *fall, h float64) {
	shift, velocity := f.velocity.AddScaled(f.acceleration, 0.5*h).Scale(h), f.velocity.AddScaled(f.acceleration, h)
	for i := range m.system.Moving {
		b := &m.Bodies[i]
		b.Moved.Linear, b.Velocity.Linear = b.Moved.Linear.Add(shift), b.Velocity.Linear.Add(velocity)
		b.free.Linear, m.system.Velocities[i] = b.free.Linear.Add(velocity), b.Velocity
	}
}
