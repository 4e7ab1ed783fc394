package assembly

import "github.com/fulcrum/fulcrum/internal/solver/direct"

// An assembly in a heap leaves its contacts to the iterative solver, and is one block of that solver's sweeps. Between two
// sweeps it is told of their impulses by Push, and answers with the velocities that its joints then allow.

// Push adds to a body's velocity what another solver has done to it.
func (a *Assembly) Push(body int, change direct.Twist) {
	b := &a.Bodies[body]
	b.Velocity, b.Pushed = b.Velocity.AddScaled(&change, 1), true
	a.system.Velocities[body] = a.system.Velocities[body].AddScaled(&change, 1)
}

// Answer returns a body's velocity as Preview, Relax or Settle has left it.
func (a *Assembly) Answer(body int) direct.Twist { return a.system.Velocities[body] }

// Preview finds the velocities that the bodies would move with, were the joints to keep their directions. It changes nothing that Advance reads.
func (a *Assembly) Preview(first bool) {
	if first {
		a.measure()
		a.gauge()
		a.linearize()
		a.kicksSprings, a.factored = false, false
		a.aimMove(a.pass.H)
	}
	a.solveFromBodies()
	for i := range a.system.Moving {
		a.Bodies[i].previewed = a.system.Velocities[i].Angular
	}
}

// isPreviewed reports whether the bodies' spins still hold the raw kicks of contacts, most of which the joints will take back.
func (a *Assembly) isPreviewed() bool { return a.pass.Coupled && a.elapsed == 0 }

// Relax follows Advance, and makes the velocities agree with the joints again.
func (a *Assembly) Relax() {
	s := &a.system
	for i := range a.joints {
		p := &s.Constraints[i].Pin
		p.Applied, p.Preload = p.Impulse, p.Impulse
	}
	for k := range s.Rows {
		s.Rows[k].Applied, s.Rows[k].Preload = s.Rows[k].Impulse, s.Rows[k].Impulse
	}
	a.solveFromBodies()
	for i := range s.Moving {
		a.Bodies[i].Velocity = s.Velocities[i]
	}
	a.tally(false)
}

// Settle follows the last Relax, and takes back any energy that the two solvers have made between them. given is
// the most that other bodies may have given the assembly, and grounded says whether the ground is among what it touches.
func (a *Assembly) Settle(given float64, grounded bool) {
	for i := range a.system.Moving {
		b := &a.Bodies[i]
		b.Acceleration = b.Fall.Scale(a.dilation / a.pass.H)
	}
	a.work += given
	a.limitEnergy(a.opening, grounded || a.isAnchored())
	for i := range a.system.Moving {
		a.Bodies[i].holdBack()
		a.system.Velocities[i] = a.Bodies[i].Velocity
	}
}

func (a *Assembly) solveFromBodies() {
	s := &a.system
	for i := range s.Moving {
		a.Bodies[i].free = a.Bodies[i].Velocity
	}
	s.Measure()
	a.solveLinear(0)
}
