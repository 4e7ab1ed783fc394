package collide

// convexContacts finds the manifold of two convex solids.
func (s *Scratch) convexContacts(a, b *piece, w *Witness) {
	g := &s.motion
	g.measure(a, b)
	within := s.contactDistance()
	now := instant{path: path{shift: g.shift}}
	var up vec
	if g.isFloorFixed {
		up = s.buryFoot(a, b, &now)
	}
	if a.kind == box && b.kind == box && s.boxBoxSAT(a, b, w, &now, within) {
		return
	}
	var found separation
	s.follow(&found, a, b, w, s.margin+g.travel)
	s.stayAbove(&found, a, b, up)
	s.respectLocks(&found, a, b)
	if found.gap <= within && (found.gap <= s.margin || found.gap <= s.margin+g.closing(&now, found.normal)) {
		s.addContact(a, b, &found, &now, s.reachAt(0))
		return
	}
	if !s.isSwept() || found.gap > g.closing(&now, found.normal) {
		s.notePlane(w, &now, found.normal, found.gap)
		return
	}
	if g.staysWithin(&found) {
		s.addContact(a, b, &found, &now, s.reachAt(0))
		return
	}
	s.limitClearanceAcross(found.gap, found.normal, g.heading)
	ahead := *w
	if t, hit := s.timeOfImpact(&found, a, b, &ahead, now.path, 1); hit {
		var moved piece
		s.start = *b
		now = g.move(&moved, b, now.path, t)
		s.addContact(a, &moved, &found, &now, s.reachAt(t)+max(found.gap, 0))
	}
}

// notePlane records that two pieces get no manifold, and are a gap apart along a normal.
func (s *Scratch) notePlane(w *Witness, now *instant, normal vec, gap float64) {
	s.limitClearanceAlong(now, normal, gap)
	w.SetAxis(normal)
	w.IsApart = s.give == 0
}

// contactDistance returns the gap up to which a piece gets a manifold where it now is. A fast one must
// touch, since a speculative contact with something that it only passes would knock it aside.
func (s *Scratch) contactDistance() float64 {
	if s.isSwept() {
		return s.slop
	}
	return s.margin + s.motion.travel
}

// isSwept reports whether the pieces are fast. One that tumbles passes nothing cleanly, so it may go farther before it counts as such.
func (s *Scratch) isSwept() bool {
	g := &s.motion
	return g.travel > s.margin && (!g.isTumbling() || g.travel > tumbleKeep*s.keep)
}

// reachAt returns the gap below which a point can come to matter in the rest of the pass.
func (s *Scratch) reachAt(t float64) float64 { return s.keep + float64((1-t)*s.motion.travel) }

// areToppling reports whether two pieces of debris, with corners, turn on each other so fast that neither can be sliding along a face.
func (s *Scratch) areToppling(a, b *piece) bool {
	g := &s.motion
	return min(a.kind, b.kind) >= box && s.keep > s.margin && g.isTumbling() && g.turnB.Sub(g.turnA).LenSq() > topplingTurn*topplingTurn
}

// addContact adds the manifold of a separation.
func (s *Scratch) addContact(a, b *piece, found *separation, now *instant, reach float64) {
	s.ledges = s.ledges[:0]
	if s.motion.isFloorFixed || found.inset <= float64(insetSlop*s.slop)+float64(insetGaps*max(found.gap, 0))+float64(now.t*s.margin) && !s.areToppling(a, b) {
		s.findLedges(a, b, found.onB, now)
	}
	if len(s.ledges) > 1 || len(s.ledges) == 1 && s.ledges[0].normal.Sub(found.normal).LenSq() > exactness*exactness {
		s.ledgePatch(a, b, found, now, reach)
	} else {
		s.patch.fromSeparation(a, b, found, s.playAlong(now, found.normal, found.gap), reach, s.flush)
	}
	if b.kind != ball {
		s.limitClearanceByHull(a, &s.patch.ofA, s.patch.normal, found.gap)
		s.limitClearanceByHull(b, &s.patch.ofB, s.patch.normal.Neg(), found.gap)
	}
	s.leadRim(b)
	s.addPatch(now)
}

func (s *Scratch) addPatch(now *instant) {
	s.points = s.points[:0]
	normal, _ := s.collect(now)
	if normal = s.motion.outward(normal); len(s.points) != s.patch.outline || !s.addOutline(normal, s.points) {
		s.addManifold(normal, s.points)
	}
}
