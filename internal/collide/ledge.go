package collide

import "math"

// This file removes ghost collisions between separate shapes.
//
// A mover that slides from one tile to the next is sunk a little into the first, so it meets the
// edge or the side of the second. The second cannot know that the first is there. What it can tell
// is that the mover is no more than Slop below its top, and a step that low is never a wall.

// ledge is a face of the floor that the whole mover is above, or at most Slop below.
type ledge struct {
	normal vec
	gap    float64
}

// findLedges sets s.ledges to the ledges of a. onB is any point of b, best one near a. A mover that
// has come by the way moved is judged as it set out, if it has sunk by no more than Margin since:
// the tile that it comes from will prevent that.
func (s *Scratch) findLedges(a, b *piece, onB, moved vec, slop float64) {
	s.ledges = s.ledges[:0]
	deepest := func(normal vec) float64 {
		if sunk := -moved.Dot(normal); sunk > 0 && sunk <= s.margin {
			return -slop - sunk
		}
		return -slop
	}
	try := func(normal vec, offset float64) {
		if gap := b.lowest(normal).Sub(a.pos).Dot(normal) - offset; gap >= deepest(normal) {
			s.ledges = append(s.ledges, ledge{normal, gap})
		}
	}
	pair := func(axis vec, half float64) {
		along := onB.Sub(a.pos).Dot(axis)
		if normal := axis.Scale(math.Copysign(1, along)); math.Abs(along)-half >= deepest(normal) {
			try(normal, half)
		}
	}
	switch a.kind {
	case box:
		pair(a.axes.X, a.half.X)
		pair(a.axes.Y, a.half.Y)
		pair(a.axes.Z, a.half.Z)
	case declared:
		if normal, offset, ok := a.convex.FlatFace(a.placement(), onB); ok && onB.Sub(a.pos).Dot(normal)-offset >= deepest(normal) {
			try(normal, offset)
		}
	case hull:
		local, faces, least := a.local(onB), a.hull.Faces(), -slop-min(moved.Len(), s.margin)
		for i := range faces {
			if f := &faces[i]; f.Normal.Dot(local)-f.Offset >= least {
				try(apply(&a.axes, f.Normal), f.Offset)
			}
		}
	case triangle:
		pair(a.tri.normal, 0)
	}
}

// ledgePatch sets the patch for a separation at which a has s.ledges, of which there is at least one.
// The patch has the normal of a ledge, and may be empty.
func (s *Scratch) ledgePatch(a, b *piece, found *separation, now *instant, reach float64) {
	top := s.ledges[0]
	for _, l := range s.ledges[1:] {
		if l.normal.Dot(found.normal) > top.normal.Dot(found.normal) {
			top = l
		}
	}
	corner := false
	for _, l := range s.ledges {
		corner = corner || l.normal.Dot(top.normal) < cornerCos
	}
	cos := top.normal.Dot(found.normal)
	if corner || cos < agreeCos {
		s.limitClearance(min(s.give, s.margin))
	}

	p := &s.patch
	if corner {
		p.reset(top.normal, reach) // either face could be the floor, and the other would stop the slide
	} else {
		p.along(a, b, top.normal, reach, s.flush)
		// The true gap, as it is along the ledge's normal. A ball that rolls off follows the true curve.
		gap := max(found.gap, found.gap/cos)
		if cos >= edgeOnCos && p.deepest > gap+s.flush {
			p.add(b.underside(found, top.normal).AddScaled(top.normal, -gap), gap)
			return
		}
	}
	if p.deepest > max(found.gap, 0)+s.slop {
		s.addGuardPoint(b, found, now, reach)
	}
}

// addGuardPoint adds a contact point for a mover that would otherwise end the pass deep in the floor. Any ledge
// keeps it out, so it gets the one that hinders it least.
func (s *Scratch) addGuardPoint(b *piece, found *separation, now *instant, reach float64) {
	rest := s.motion.remaining(now, found.onB)
	best, end := s.ledges[0], math.Inf(-1)
	for _, l := range s.ledges {
		if gap := l.gap + rest.Dot(l.normal); gap > end {
			best, end = l, gap
		}
	}
	if max(end, found.gap+rest.Dot(found.normal)) < -s.slop-s.margin {
		if best.normal != s.patch.normal {
			s.patch.reset(best.normal, reach)
		}
		s.patch.add(b.underside(found, best.normal).AddScaled(best.normal, -best.gap), best.gap)
	}
}

// underside returns the point of p that takes the place of found.onB when the normal becomes up.
// A round mover must be held under its axis: any other point of it dives as it rolls.
func (p *piece) underside(found *separation, up vec) vec {
	if p.kind == declared {
		return p.convex.Underside(p.placement(), found.onB, found.normal, up)
	}
	return found.onB.AddScaled(found.normal.Sub(up), p.skin)
}
