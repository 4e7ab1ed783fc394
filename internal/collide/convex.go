package collide

import "math"

// convexContacts finds the manifold of two convex solids.
func (s *Scratch) convexContacts(a, b *piece) {
	g := &s.motion
	g.measure(a, b)
	reach := s.margin + g.travel
	within := s.contactDistance()
	now := instant{path: path{shift: g.shift}}
	if a.kind == box && b.kind == box && s.boxBoxSAT(a, b, &now, within) {
		return
	}
	found := s.separate(a, b, max(reach, s.clearance))
	if found.gap <= within {
		s.addContact(a, b, &found, &now, reach)
		return
	}
	s.limitClearance(found.gap)
	if g.travel <= s.margin || found.gap > g.closing(&now, found.normal) {
		return
	}
	if t, found, hit := s.timeOfImpact(a, b, now.path, 1); hit {
		var moved piece
		now = g.move(&moved, b, now.path, t)
		s.addContact(a, &moved, &found, &now, s.reachAt(t)+max(found.gap, 0))
	}
}

// contactDistance returns the gap up to which a piece gets a manifold where it now is. A fast one must
// touch, since a speculative contact with something that it only passes would knock it aside.
func (s *Scratch) contactDistance() float64 {
	if travel := s.motion.travel; travel <= s.margin {
		return s.margin + travel
	}
	return s.slop
}

// reachAt returns the gap below which a point can come to matter in the rest of the pass.
func (s *Scratch) reachAt(t float64) float64 { return s.margin + float64((1-t)*s.motion.travel) }

// addContact adds the manifold of a separation.
func (s *Scratch) addContact(a, b *piece, found *separation, now *instant, reach float64) {
	s.findLedges(a, b, found.onB, now.shift.Scale(now.t), s.slop)
	if len(s.ledges) > 0 {
		s.ledgePatch(a, b, found, now, reach)
	} else {
		s.patch.fromSeparation(a, b, found, reach, s.flush)
	}
	if b.kind != ball {
		s.limitClearanceByHull(a, &s.patch.ofA, s.patch.normal, found.gap)
		s.limitClearanceByHull(b, &s.patch.ofB, s.patch.normal.Neg(), found.gap)
	}
	s.addPatch(now)
}

func (s *Scratch) addPatch(now *instant) {
	s.points = s.points[:0]
	normal, _ := s.collect(now)
	s.addManifold(s.motion.outward(normal), s.points)
}

// limitClearanceByHull lowers the clearance to the vertices of a hull that are not in its feature f, which
// faces d and comes within gap. A hull of many faces soon brings them into contact as it rolls.
func (s *Scratch) limitClearanceByHull(p *piece, f *feature, d vec, gap float64) {
	if p.kind != hull || s.clearance == 0 || len(f.Points) == 0 {
		return
	}
	d, normal := unapply(&p.axes, d), unapply(&p.axes, f.Normal)
	level := p.local(f.Points[0]).Dot(normal) - s.flush
	top, beside := math.Inf(-1), math.Inf(-1)
	for _, v := range p.hull.Vertices() {
		along := v.Dot(d)
		if along > top {
			top = along
		}
		if along > beside && v.Dot(normal) < level {
			beside = along
		}
	}
	s.limitClearance(gap + top - beside)
}
