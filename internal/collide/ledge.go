package collide

import (
	"math"

	"github.com/fulcrum/fulcrum/internal/geometry"
)

// This file removes ghost collisions between separate shapes.
//
// A mover that slides from one tile to the next is sunk a little into the first, so it meets the
// edge or the side of the second. The second cannot know that the first is there. What it can tell
// is that the mover is no farther below its top than it would have sunk, and a step that low is never a wall.

// ledge is a face of the floor that the whole mover is above, or no farther below than [footing.sinkage].
type ledge struct {
	normal       vec
	gap, atStart float64
	isPressed    bool // the mover is pressed on a neighbour in the same plane
}

// A footing says how far below a face a mover may be, and still be on it.
type footing struct {
	slop, margin float64
	sunk         vec     // as in Approach
	moved        vec     // since the pass began
	floor        Tread   // as in Approach
	start        *piece  // the mover as the pass began, if it has turned since and the floor is fixed
	stepHeight   float64 // how much lower the mover may be, and perhaps be at a seam; 0 unless the floor is fixed
}

func (s *Scratch) footingAt(now *instant) footing {
	g := &s.motion
	f := footing{s.slop, s.margin, g.sunk, now.shift.Scale(now.t), g.floor, nil, 0}
	if g.isFloorFixed {
		f.stepHeight = float64(stepMargins * s.margin)
		if swing := g.swingA + g.swingB; now.t > 0 && swing > 0 {
			f.start, f.stepHeight = &s.start, f.stepHeight+swing
		}
	}
	return f
}

// sinkage returns how deep the mover may be in a floor with a given normal, and be merely touching it.
func (f *footing) sinkage(normal vec) float64 {
	if depth := f.sunk.Dot(normal); depth > 0 && depth*depth > (1-parallelSinSq)*f.sunk.LenSq() {
		return f.slop + min(sunkAgain*depth, depth+float64(restingMargins*f.margin))
	}
	return f.slop
}

// A ledgeFinder holds the faces of a floor that were last looked for.
type ledgeFinder struct {
	ledges []ledge
	steps  []Tread // the faces that the mover is a little too far below
}

// findLedges finds the ledges of a at a time in the pass, and notes its steps.
func (s *Scratch) findLedges(a, b *piece, onB vec, now *instant) {
	s.find(a, b, onB, new(s.footingAt(now)))
	for _, top := range s.steps {
		s.noteStep(top)
	}
}

// find finds the ledges and the steps of a. onB is any point of b, best one near a. A mover that
// has come some way is judged as it set out, if it is pressed on the ledge's plane or has sunk by
// no more than Margin since: the tile that it comes from will prevent that.
func (s *ledgeFinder) find(a, b *piece, onB vec, f *footing) {
	moved, low := f.moved, f.stepHeight
	s.ledges, s.steps = s.ledges[:0], s.steps[:0]
	deepest := func(normal vec) float64 { return min(moved.Dot(normal), 0) - f.sinkage(normal) }
	try := func(normal vec, offset float64) {
		gap, sunk := b.lowest(normal).Sub(a.pos).Dot(normal)-offset, -moved.Dot(normal)
		top := Tread{normal, gap + sunk}
		isPressed := top.Gap <= f.slop && f.sinkage(normal) > f.slop
		if f.start != nil && gap < -f.slop {
			top.Gap = f.start.level(normal) - a.pos.Dot(normal) - offset
		}
		isSeam := f.floor.Covers(top, f.slop)
		switch {
		case gap >= -f.slop || isSeam || gap >= deepest(normal) && (sunk <= f.margin || isPressed):
			s.ledges = append(s.ledges, ledge{normal, gap, top.Gap, isPressed || isSeam})
		case top.Gap >= -stepMargins*f.margin:
			s.steps = append(s.steps, top)
		}
	}
	pair := func(axis vec, half float64) {
		along := onB.Sub(a.pos).Dot(axis)
		if normal := axis.Scale(math.Copysign(1, along)); math.Abs(along)-half >= deepest(normal)-low {
			try(normal, half)
		}
	}
	switch a.kind {
	case box:
		pair(a.axes.X, a.half.X)
		pair(a.axes.Y, a.half.Y)
		pair(a.axes.Z, a.half.Z)
	case declared:
		if normal, offset, ok := a.convex.FlatFace(a.placement(), onB); ok && onB.Sub(a.pos).Dot(normal)-offset >= deepest(normal)-low {
			try(normal, offset)
		}
	case hull:
		local, faces, least := a.local(onB), a.hull.Faces(), -f.slop-float64(sunkAgain*f.sunk.Len())-moved.Len()-low
		var spare geometry.Face
		for i := range faces {
			if face := a.hull.Stretch().Face(&faces[i], &spare); face.Normal.Dot(local)-face.Offset >= least {
				try(apply(&a.axes, face.Normal), face.Offset)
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
	// A chamfer is no obstacle to a mover that is gliding along at the level of the face above it.
	rest := s.motion.remaining(now, found.onB).AddScaled(s.motion.fall, now.t-1)
	for _, l := range s.ledges {
		if closing := -rest.Dot(top.normal); closing > 0 && -rest.Dot(l.normal) < glideShare*closing && l.normal.Dot(top.normal) >= cornerCos {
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
// keeps it out, so it gets the one that hinders it least. One that it is pressed on is no hindrance at all.
func (s *Scratch) addGuardPoint(b *piece, found *separation, now *instant, reach float64) {
	rest := s.motion.remaining(now, found.onB)
	best, bestEnd, end := s.ledges[0], math.Inf(-1), found.gap+rest.Dot(found.normal)
	for i, l := range s.ledges {
		gap := l.gap + rest.Dot(l.normal)
		if i == 0 || l.isPressed && !best.isPressed || l.isPressed == best.isPressed && gap > bestEnd {
			best, bestEnd = l, gap
		}
		end = max(end, gap)
	}
	if end < -s.slop-s.margin {
		for _, l := range s.ledges {
			if l.normal != best.normal {
				s.noteStep(Tread{l.normal, l.atStart})
			}
		}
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
