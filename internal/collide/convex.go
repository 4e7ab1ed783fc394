package collide

import "math"

// convex finds the manifold of two convex solids.
func (s *Scratch) convex(a, b *piece) {
	g := &s.stage
	g.measure(a, b)
	reach := s.margin + g.travel
	within := s.within()
	now := instant{path: path{shift: g.shift}}
	if a.kind == box && b.kind == box && s.boxes(a, b, &now, within) {
		return
	}
	found := s.separate(a, b, max(reach, s.clear))
	if found.gap <= within {
		s.touch(a, b, &found, &now, reach)
		return
	}
	s.note(found.gap)
	if g.travel <= s.margin || found.gap > g.closing(&now, found.normal) {
		return
	}
	if t, found, hit := s.advance(a, b, now.path, 1); hit {
		var moved piece
		now = g.move(&moved, b, now.path, t)
		s.touch(a, &moved, &found, &now, s.reachAt(t)+max(found.gap, 0))
	}
}

// within returns the gap up to which a piece gets a manifold where it now is. A fast one must
// touch: a plane that is held up to something it only passes would knock it aside.
func (s *Scratch) within() float64 {
	if travel := s.stage.travel; travel <= s.margin {
		return s.margin + travel
	}
	return s.slop
}

// reachAt returns the gap below which a point can come to matter in the rest of the pass.
func (s *Scratch) reachAt(t float64) float64 { return s.margin + float64((1-t)*s.stage.travel) }

// touch emits the manifold of a separation.
func (s *Scratch) touch(a, b *piece, found *separation, now *instant, reach float64) {
	s.findLedges(a, b, found.onB, now.shift.Scale(now.t), s.slop)
	if len(s.ledges) > 0 {
		s.skim(a, b, found, now, reach)
	} else {
		s.patch.around(a, b, found, reach, s.flush)
	}
	if b.kind != ball {
		s.noteBeside(a, &s.patch.ofA, s.patch.normal, found.gap)
		s.noteBeside(b, &s.patch.ofB, s.patch.normal.Neg(), found.gap)
	}
	s.emitPatch(now)
}

func (s *Scratch) emitPatch(now *instant) {
	s.points = s.points[:0]
	normal, _ := s.collect(now)
	s.emit(s.stage.outward(normal), s.points)
}

// noteBeside notes the vertices of a hull that are not in its feature f, which faces d and comes
// within gap. A hull of many faces brings them down as it rolls.
func (s *Scratch) noteBeside(p *piece, f *feature, d vec, gap float64) {
	if p.kind != hull || s.clear == 0 || len(f.Points) == 0 {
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
	s.note(gap + top - beside)
}
