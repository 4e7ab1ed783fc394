package collide

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// relativeMotion is how two pieces, the floor and the mover, move in the coming solver pass, for CCD.
// The origin of the mover's body is at zero.
type relativeMotion struct {
	pivot vec // the origin of the floor's body
	shift vec // of the mover's origin, less the floor's
	bearings
	turnA, turnB vec

	// A swing bounds how far rotation moves any point of a piece that could touch, and a lever that point's distance from
	// its body's origin.
	swingA, swingB float64
	leverA, leverB float64

	travel       float64 // the shift and both swings
	freedom      freedom
	isFloorFixed bool
	swapped      bool      // the floor is part of what is B in the manifolds
	turned       bool      // the working axes are not the world's
	axes         geom.Quat // from the working axes to the world's, if turned
}

// bearings are the directions that an [Approach] gives.
type bearings struct {
	fall, sunk, heading vec
	floor               Tread
}

// reverse makes them those of the other shape.
func (b *bearings) reverse() {
	b.fall, b.sunk, b.heading, b.floor.Normal = b.fall.Neg(), b.sunk.Neg(), b.heading.Neg(), b.floor.Normal.Neg()
}

// unapply takes them into some axes.
func (b *bearings) unapply(axes *geom.Mat3) {
	b.fall, b.sunk, b.heading, b.floor.Normal = unapply(axes, b.fall), unapply(axes, b.sunk), unapply(axes, b.heading), unapply(axes, b.floor.Normal)
}

// path is where the mover's origin goes in the pass: from lift to lift + shift.
type path struct{ lift, shift vec }

// instant is a time in the pass. The floor is held still and the mover takes the motion of both.
type instant struct {
	path
	t      float64
	origin vec       // of the mover's body
	turn   geom.Quat // of the floor since the start; the zero Quat if it has none
}

// measure sets the swings, the levers and the travel. a is nil for a mesh.
func (g *relativeMotion) measure(a, b *piece) {
	g.swingA, g.swingB, g.leverA, g.leverB = 0, 0, 0, 0
	shift := g.shift.Len()
	if g.turnB != (vec{}) && (b.kind != ball || b.pos != vec{}) {
		g.swingB, g.leverB = b.swing(b.pos, g.turnB)
	}
	if g.turnA != (vec{}) {
		// Only the part of the floor that the mover can get to counts.
		g.leverA = b.pos.Sub(g.pivot).Len() + b.size + shift + g.swingB
		g.swingA = float64(g.turnA.Len() * g.leverA)
		if a != nil {
			swing, lever := a.swing(a.pos.Sub(g.pivot), g.turnA)
			g.swingA, g.leverA = min(g.swingA, swing), min(g.leverA, lever)
		}
	}
	g.travel = shift + g.swingA + g.swingB
}

// swing bounds how far the surface of p, at arm from its body's origin, moves in a turn.
// A round piece that turns about its own axis stays where it is.
func (p *piece) swing(arm, turn vec) (swing, lever float64) {
	lever = p.size - p.skin
	switch {
	case p.isAxial:
		swing = float64(turn.Cross(p.axes.Y).Len() * lever)
	case p.inner < slenderShare*lever && p.kind.isAngular():
		swing = math.Sqrt(min(float64(turn.LenSq()*lever*lever), p.swingOfBounds(turn).LenSq()))
	default:
		swing = float64(turn.Len() * lever)
	}
	if arm == (vec{}) {
		return swing, lever
	}
	return swing + turn.Cross(arm).Len(), lever + arm.Len()
}

// swingOfBounds bounds, along each of its own axes, how far a turn moves the box or the hull p. A plank that spins about its length hardly moves.
func (p *piece) swingOfBounds(turn vec) vec {
	t, half := unapply(&p.axes, turn).Abs(), p.half
	return vec{X: t.Y, Y: t.Z, Z: t.X}.Mul(vec{X: half.Z, Y: half.X, Z: half.Y}).Add(vec{X: t.Z, Y: t.X, Z: t.Y}.Mul(vec{X: half.Y, Y: half.Z, Z: half.X}))
}

// move sets moved to b as it is at time t.
func (g *relativeMotion) move(moved, b *piece, p path, t float64) instant {
	*moved = *b
	now := instant{path: p, t: t, origin: p.lift.AddScaled(p.shift, t)}
	var rotation geom.Quat
	if g.swingB > 0 && t > 0 {
		rotation = geom.FromRotationVector(g.turnB.Scale(t))
	}
	if g.swingA > 0 && t > 0 {
		now.turn = geom.FromRotationVector(g.turnA.Scale(t))
		now.origin = g.pivot.Add(now.turn.Unrotate(now.origin.Sub(g.pivot)))
		rotation = now.turn.Inverse().Mul(rotation)
	}
	if rotation != (geom.Quat{}) {
		m := rotation.Mat3()
		moved.pos = apply(&m, b.pos)
		moved.axes = geom.Mat3{X: apply(&m, b.axes.X), Y: apply(&m, b.axes.Y), Z: apply(&m, b.axes.Z)}
	}
	moved.pos = moved.pos.Add(now.origin)
	return now
}

// unturn takes a direction from the still floor's axes back to the working ones.
func (now *instant) unturn(d vec) vec {
	if now.turn == (geom.Quat{}) {
		return d
	}
	return now.turn.Rotate(d)
}

// closing bounds how fast, per pass, the gap along normal can shrink.
func (g *relativeMotion) closing(now *instant, normal vec) float64 {
	normal = now.unturn(normal)
	rate := -normal.Dot(now.shift)
	if g.swingA > 0 {
		rate += min(g.swingA, float64(g.turnA.Cross(normal).Len()*g.leverA))
	}
	if g.swingB > 0 {
		rate += min(g.swingB, float64(g.turnB.Cross(normal).Len()*g.leverB))
	}
	return rate
}

// isTumbling reports whether turning makes up much of the travel.
func (g *relativeMotion) isTumbling() bool { return g.travel < tumbleSwings*(g.swingA+g.swingB) }

// staysWithin reports whether the closest features of a separation stay so through the pass. Its plane is then as good as a sweep.
func (g *relativeMotion) staysWithin(found *separation) bool {
	room := found.inset - g.swingA - g.swingB
	return room > 0 && g.shift.Reject(found.normal).LenSq() < room*room && g.turnA.LenSq()+g.turnB.LenSq() < straightTurn*straightTurn
}

// remaining returns how far the mover's point has yet to go in the pass, as the floor sees it.
func (g *relativeMotion) remaining(now *instant, point vec) vec {
	return now.shift.Add(g.turnB.Cross(point.Sub(now.origin))).Sub(g.turnA.Cross(point.Sub(g.pivot))).Scale(1 - now.t)
}

// timeOfImpact returns when, before limit, b comes to touch a on the path p. This is conservative advancement (Mirtich, 1996):
// it steps by the longest time in which the gap cannot close, so it never steps through anything.
// Without a turn that is Newton's method on a convex function, and takes very few steps.
func (s *Scratch) timeOfImpact(found *separation, a, b *piece, w *Witness, p path, limit float64) (t float64, hit bool) {
	g := &s.motion
	near := max(float64(hitSlop*s.slop), float64(castTouch*min(a.size, b.size)))
	if g.isTumbling() {
		near = max(near, min(tumbleHit*(g.swingA+g.swingB), s.margin))
	}
	var moved piece
	for step := range maxAdvances {
		now := g.move(&moved, b, p, t)
		if step == patientSteps {
			near = max(near, float64(lateHitSlop*s.slop))
		}
		enough := near
		if step == maxAdvances-1 {
			enough = math.Inf(1) // its points will be needed
		}
		s.follow(found, a, &moved, w, enough)
		rate := g.closing(&now, found.normal)
		if !(rate > 0) {
			return 0, false
		}
		if found.gap <= near || step == maxAdvances-1 {
			break
		}
		// Stopping just short keeps the pieces apart, where the direction between them is plain.
		t += (found.gap - float64(near/2)) / rate
		if !(t <= limit) {
			return 0, false
		}
	}
	return t, true
}

// collect appends the points of the patch to s.points as the solver is to see them, and returns
// their normal in working axes and their least gap.
func (s *Scratch) collect(now *instant) (normal vec, least float64) {
	g, p := &s.motion, &s.patch
	normal, least = now.unturn(p.normal), math.Inf(1)
	for i := range p.points {
		at := &p.points[i]
		onA, onB := at.onA.Sub(g.pivot), at.onA.AddScaled(p.normal, at.gap).Sub(now.origin)
		gap := at.gap - normal.Dot(now.lift)
		if now.t > 0 {
			onA, onB = now.unturn(onA), now.unturn(onB)
			// The solver moves points in straight lines. Add what it will take them to have closed by
			// now, but make no overlap of a point that is only moving away.
			motion := now.shift.Add(g.turnB.Cross(onB)).Sub(g.turnA.Cross(onA))
			gap = max(gap-float64(now.t*normal.Dot(motion)), min(gap, 0))
		}
		if gap < least {
			least = gap
		}
		if g.turned {
			onA, onB = g.axes.Rotate(onA), g.axes.Rotate(onB)
		}
		if g.swapped {
			onA, onB = onB, onA
		}
		point := extend(&s.points)
		point.OnA, point.OnB, point.Gap = onA, onB, gap
	}
	return normal, least
}

// outward takes a normal from working axes to the axes and order of the manifolds.
func (g *relativeMotion) outward(normal vec) vec {
	if g.turned {
		normal = g.axes.Rotate(normal)
	}
	if g.swapped {
		return normal.Neg()
	}
	return normal
}
