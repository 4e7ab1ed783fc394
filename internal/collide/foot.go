package collide

import "math"

// A wall that stands flush on a floor has an edge at its foot that nothing can really meet. But a mover is sunk a little into the floor, so
// a thin one, or one with a sharp rim, would be wedged in under that edge. The wall cannot know that the floor is there. What it can tell is
// that the mover is no farther below its underside than it would have sunk, and a gap that low is never a way in. See also ledge.go.

// buryFoot sinks the scenery a into whatever it stands on, unless b may pass under it. If there is
// still a way out beneath a, it returns the direction from there to a, for [Scratch.stayAbove].
func (s *Scratch) buryFoot(a, b *piece, now *instant) (up vec) {
	switch up = s.motion.fall.Neg(); {
	case up == (vec{}) || b.kind == ball || a.kind <= capsule:
	case a.kind == box:
		s.growDownward(a, b, up, now)
	case a.inner > s.margin:
		up = up.Unit()
		if below, isSunk := s.depthBelow(a.level(up), b, up, now, s.slop-s.motion.fall.Dot(up)); isSunk && below > -s.slop {
			a.pos = a.pos.AddScaled(up, -below-s.slop)
			return up
		}
	}
	return vec{}
}

// growDownward is [Scratch.buryFoot] for a box, which can go deep while its top stays.
func (s *Scratch) growDownward(a, b *piece, up vec, now *instant) {
	face, _ := nearestBoxFace(unapply(&a.axes, up), vec{})
	up = apply(&a.axes, face)
	underside := a.pos.Dot(up) - math.Abs(a.half.Dot(face))
	if b.pos.Dot(up)-underside > b.size+s.keep {
		return
	}
	if _, isSunk := s.depthBelow(underside, b, up, now, s.margin); isSunk {
		a.pos, a.half = a.pos.AddScaled(up, -b.size), a.half.AddScaled(face.Abs(), b.size)
		a.size = a.half.Len()
	}
}

// depthBelow returns how far below a level b may get in the pass, and whether that is no more than a tolerance beyond how
// far it would sink into a floor there. One that is half below already may be touching a ceiling.
func (s *Scratch) depthBelow(level float64, b *piece, up vec, now *instant, tolerance float64) (below float64, isSunk bool) {
	footing, atStart := s.footingAt(now), level-b.level(up)
	below = atStart + max(s.motion.closing(now, up), 0)
	return below, atStart < b.inner && below <= footing.sinkage(up)+tolerance
}

// stayAbove replaces a way out that leads down past the foot of a, into the floor, with the shortest one sideways.
func (s *Scratch) stayAbove(found *separation, a, b *piece, up vec) {
	if found.gap < 0 && found.normal.Dot(up) < -cornerCos && found.onA.Dot(up) < a.level(up)+s.slop {
		u, v := up.Basis()
		s.separateWithin(&freedom{2, [...]vec{u, v}}, found, a, b)
	}
}
