package collide

import "math"

// The parts of two shapes that no manifold constrains bound how far the two may move before they are tested again. The clearance
// holds whichever way they go. The runway holds along their heading, and is far longer for a body that slides along a floor or falls beside a wall.

// Runway returns how far B may go along the Heading of the last call to [Scratch.Contacts] before
// a part that its manifolds do not constrain could touch. It is Horizon at most, and 0 if it is not known.
func (s *Scratch) Runway() float64 { return s.runway }

// limitClearance lowers the clearance and the runway, for a part that is gap away.
func (s *Scratch) limitClearance(gap float64) {
	if gap < s.clearance {
		s.clearance = max(gap, 0)
	}
	if gap < s.runway {
		s.runway = max(gap, 0)
	}
}

// limitClearanceAcross is [Scratch.limitClearance] for a gap across a plane. Its normal points to the side that moves along heading.
func (s *Scratch) limitClearanceAcross(gap float64, normal, heading vec) {
	if gap < s.clearance {
		s.clearance = max(gap, 0)
	}
	s.limitRunway(gap, -normal.Dot(heading))
}

// limitRunway lowers the runway, for a gap that closes by some share of any move along it.
func (s *Scratch) limitRunway(gap, share float64) {
	if gap = max(gap, 0); gap < s.runway*share {
		s.runway = gap / share
	}
}

// limitClearanceAlong is [Scratch.limitClearanceAcross] for two whole pieces. They get some give if they are mostly passing by.
func (s *Scratch) limitClearanceAlong(now *instant, normal vec, gap float64) {
	g := &s.motion
	if gap < s.runway {
		s.limitRunway(gap, -normal.Dot(g.heading))
	}
	if gap >= s.clearance {
		return
	}
	if s.give > 0 {
		if spare := g.travel/max(g.closing(now, normal), slowestShare*g.travel) - 1; spare > 0 {
			gap += min(s.give, gap*spare)
		}
	}
	s.clearance = min(s.clearance, max(gap, 0))
}

// limitClearanceByHull lowers the clearance to the vertices of a hull that are not in its feature f, which
// faces d and comes within gap. A hull of many faces soon brings them into contact as it rolls.
func (s *Scratch) limitClearanceByHull(p *piece, f *feature, d vec, gap float64) {
	if p.kind != hull || !s.patch.hasFeatures || f.isWhole || s.clearance+s.runway == 0 {
		return
	}
	d, normal := unapply(&p.axes, d), unapply(&p.axes, f.Normal)
	level := p.local(f.Points[0]).Dot(normal) - s.flush
	top, beside := math.Inf(-1), math.Inf(-1)
	for _, v := range f.nearCorners(p.hull) {
		along := v.Dot(d)
		if along > top {
			top = along
		}
		if along > beside && v.Dot(normal) < level {
			beside = along
		}
	}
	s.limitClearanceAcross(gap+top-beside+s.give, s.patch.normal, s.motion.heading)
}
