package assembly

import (
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/solver/direct"
	"github.com/fulcrum/fulcrum/internal/solver/jointdef"
)

// Errors of position are closed by moving the bodies, and never by pushing them. A push would leave energy
// behind, and where two errors conflict, as when a body is wedged, it would have no bound.

// allowedError returns the error that a row of a constraint may keep.
func (a *Assembly) allowedError(constraint int, row int32) float64 {
	if constraint >= len(a.joints) {
		return a.contacts[constraint-len(a.joints)].Slop
	}
	size, state := a.sizeOf(constraint), &a.states[row]
	if a.terms[row].Angular {
		size = 1
	}
	return allowance(size, math.Abs(state.force), state.resistance)
}

// allowedGap is allowedError for a joint's pin, along each axis.
func (a *Assembly) allowedGap(joint int) float64 {
	pin := &a.joints[joint].pin
	return allowance(a.sizeOf(joint), pin.force.Len(), pin.resistance)
}

// allowance is a joint's slop, and room for the stretch with which it bears a force, up to where that is plain to see.
func allowance(size, force, resistance float64) float64 {
	stretch := force * (usualPass * jointRelaxation) / resistance
	return float64(jointSlop*size) + min(float64(4*stretch), float64(jointsFirst*size))
}

// sizeOf returns the length against which a constraint's error is judged.
func (a *Assembly) sizeOf(constraint int) float64 {
	size := a.scales.size
	if constraint >= len(a.joints) {
		size = a.contacts[constraint-len(a.joints)].arm
	} else if own := a.joints[constraint].size; own > 0 {
		size = own
	}
	return size
}

// misfit is the worst of some errors that are past what is allowed.
type misfit struct {
	share    float64 // in radians, or as a share of the constraint's size
	leverage float64 // a gap times that size
	total    float64 // of them all, as a length
}

func (m *misfit) addGap(gap, size float64) {
	m.share, m.leverage = max(m.share, gap/size), max(m.leverage, float64(gap*size))
	m.total += gap
}

func (a *Assembly) misfit(from, to int) (m misfit) {
	for i := from; i < to; i++ {
		c := &a.system.Constraints[i]
		if c.Pinned {
			off, size := a.joints[i].Apart().Abs(), a.sizeOf(i)
			if allowed := a.allowedGap(i); off.X > allowed || off.Y > allowed || off.Z > allowed {
				m.addGap(max(off.X, off.Y, off.Z), size)
			}
		}
		for k := c.First; k < c.End; k++ {
			t := &a.terms[k]
			off := math.Abs(t.Error)
			if t.Law > jointdef.Upper || isSlack(t) || off <= a.allowedError(i, k) {
				continue
			}
			if t.Angular {
				m.share, m.total = max(m.share, off), m.total+float64(off*a.scales.size)
			} else {
				m.addGap(off, a.sizeOf(i))
			}
		}
	}
	return m
}

// sluggishness is added to the masses of a linear solve: a moment of inertia for each jointed body, and a mass against the turning of each rod that acts.
type sluggishness struct{ moment, rod float64 }

// realign closes part of any error that is past what is allowed: the drift of many steps, an overlap, a joint that has been made with
// its anchors apart. It moves the bodies as little as will do, and no deeper into what they touch. In its solve the velocities stand for those moves.
func (a *Assembly) realign() {
	s := &a.system
	m, parts := a.misfit(0, len(a.joints)), false
	a.gaping = m.share >= jointsFirst
	if !a.gaping {
		overlap := a.misfit(len(a.joints), len(s.Constraints))
		if overlap.share == 0 && a.Bodies[0].Memory.InDebt {
			return // it might lift a load with energy that the assembly does not have
		}
		m, parts = misfit{max(m.share, overlap.share), max(m.leverage, overlap.leverage), m.total + overlap.total}, true
	}
	if m.share == 0 {
		return
	}
	a.linearize()
	resistance := float64(realignRigidity * a.scales.mass * float64(s.Moving))
	for i := range s.Constraints {
		a.aimRealign(i, resistance, parts)
	}
	clear(s.Velocities)
	for i := range s.Moving {
		a.Bodies[i].free = direct.Twist{}
	}
	// The rows' geometric stiffness is at most this. Without it they would close a wide gap by turning a short arm a long way.
	a.solveWithoutFriction(sluggishness{float64(resistance * m.leverage), float64(resistance * min(m.share, 1))})

	var farthest float64
	for i := range s.Moving {
		b, move := &a.Bodies[i], &s.Velocities[i]
		move.Linear, move.Angular = move.Linear.Sub(move.Linear.Mul(b.Locked.Linear)), move.Angular.Sub(move.Angular.Mul(b.Locked.Angular))
		farthest = max(farthest, move.Linear.LenSq())
	}
	// A turn opens a joint by half its square, which must be well under the error that it closes.
	// Nor is any body to go farther than all the errors come to, as one in a wedge would.
	kept := min(1, 0.5*math.Sqrt(min(m.share, 0.25))/a.greatestTurn(), m.total/math.Sqrt(farthest))
	if math.IsNaN(kept) {
		return
	}
	s.Measure()
	for i := range a.contacts {
		a.contacts[i].trackGaps(a, kept)
	}
	for i := range s.Moving {
		b, move := &a.Bodies[i], &s.Velocities[i]
		b.Aim(move.Linear, move.Angular, kept)
		if b.tumbles {
			b.Velocity.Angular = b.Turn(b.Velocity.Angular) // a slender body would otherwise have another energy
		}
		b.move(move, kept)
	}
	a.place()
}

// closing returns the move against an error. A small error is closed at once, and of a large one the given share.
// Leaving a little spares the stretch with which a taut loop bears its load.
func closing(off, allowed, share float64) float64 {
	excess := max(math.Abs(off)-float64(0.25*allowed), 0)
	return math.Copysign(min(excess, float64(share*max(excess, float64(12*allowed)))), -off)
}

// aimRealign sets a constraint's rows up for realign. Unless parts is set, a contact only keeps its overlap from growing.
func (a *Assembly) aimRealign(constraint int, resistance float64, parts bool) {
	c, share := &a.system.Constraints[constraint], float64(a.pass.H*recovery(a.pass.H))
	if c.Pinned {
		l, allowed := &a.joints[constraint], a.allowedGap(constraint)
		off := l.Apart()
		c.Pin.Aim(min(resistance, l.pin.utmost), geom.Vec3{X: closing(off.X, allowed, share), Y: closing(off.Y, allowed, share), Z: closing(off.Z, allowed, share)})
	}
	for k := c.First; k < c.End; k++ {
		r, t := &a.system.Rows[k], &a.terms[k]
		r.Resistance, r.Preload, r.Applied, r.Impulse, r.Low, r.High, r.Target = resistance, 0, 0, 0, 0, 0, 0
		if t.Angular {
			r.Resistance *= float64(a.scales.size * a.scales.size)
		}
		r.Resistance = min(r.Resistance, a.states[k].utmost)
		isStiff := t.Law == jointdef.Spring && a.states[k].isStiff()
		if t.Law <= jointdef.Upper || isStiff {
			r.Low, r.High = bounds(t.Law)
		}
		move, side := closing(t.Error, a.allowedError(constraint, k), share), direct.Within
		switch {
		case isStiff: // it keeps its stretch, and so its energy
		case isSlack(t):
			r.Target = -t.Error
			side = likelySide(r, t, t.Error, true)
		case constraint < len(a.joints):
			r.Target = move
		case parts:
			r.Target = min(math.Abs(move), float64(a.pass.MaxPush*a.pass.H))
		}
		r.Start(side)
	}
}

// braceRods begins an iteration of a linear solve. Each starts from no move, so the braces need no part in the residual.
func (a *Assembly) braceRods(mass float64) {
	s := &a.system
	clear(s.Velocities[:s.Moving])
	s.Measure()
	for i := range a.joints {
		l, c := &a.joints[i], &s.Constraints[i]
		if l.means.Length > 0 && slices.ContainsFunc(s.RowsOf(c), func(r direct.Row) bool { return r.Side == direct.Within }) {
			l.means.Brace(s, c, mass)
		}
	}
}
