package collide

import "math"

// boxBoxSAT deals with two boxes that are apart or that meet face on, by the separating axis test (SAT)
// on their fifteen axes. It reports false if GJK must decide. ledge.go says what a ledge is.
func (s *Scratch) boxBoxSAT(a, b *piece, w *Witness, now *instant, within float64) bool {
	g := &s.motion
	reach := s.margin + g.travel
	// b's centre and axes in a's axes.
	c, x, y, z := a.local(b.pos), unapply(&a.axes, b.axes.X), unapply(&a.axes, b.axes.Y), unapply(&a.axes, b.axes.Z)
	absX, absY, absZ := x.Abs(), y.Abs(), z.Abs()
	extent := absX.Scale(b.half.X).AddScaled(absY, b.half.Y).AddScaled(absZ, b.half.Z).Add(a.half)
	gaps := c.Abs().Sub(extent)
	// a's centre in b's axes, reversed.
	fromB := vec{X: c.Dot(x), Y: c.Dot(y), Z: c.Dot(z)}
	extentB := vec{X: absX.Dot(a.half), Y: absY.Dot(a.half), Z: absZ.Dot(a.half)}.Add(b.half)
	outA, outB := positive(gaps), positive(fromB.Abs().Sub(extentB))
	if sqA, sqB := outA.LenSq(), outB.LenSq(); sqA > reach*reach && sqA >= sqB {
		gap := math.Sqrt(sqA)
		s.notePlane(w, now, apply(&a.axes, signed(outA, c)).Scale(1/gap), gap)
		return true
	} else if sqB > reach*reach {
		gap := math.Sqrt(sqB)
		s.notePlane(w, now, apply(&b.axes, signed(outB, fromB)).Scale(1/gap), gap)
		return true
	}
	ledges, footing := 0, s.footingAt(now)
	normal, gap := nearestBoxFace(c, extent)
	for i, along := range [3]float64{gaps.X, gaps.Y, gaps.Z} {
		if along >= -s.slop {
			ledges++
			continue
		}
		isLow := g.isFloorFixed && along >= -stepMargins*s.margin
		if !isLow && g.sunk == (vec{}) {
			continue
		}
		face := signed(unitAxes[i], c)
		if top := (Tread{apply(&a.axes, face), along}); along >= -footing.sinkage(top.Normal) || g.floor.Covers(top, s.slop) {
			if ledges++; gap < -s.slop {
				normal, gap = face, along
			}
		} else if isLow && along < gap {
			s.noteStep(top)
		}
	}
	switch {
	case ledges > 1 && !s.isSwept() && gap <= s.slop:
		s.limitClearance(min(s.give, s.margin)) // corner to corner, as in ledgePatch
		return true
	case ledges > 1:
		return false
	case ledges == 1:
		return s.boxesAlong(a, b, a, w, apply(&a.axes, normal), gap, now, within)
	}

	// With no ledge the boxes overlap deeply, or b's face or an edge is what touches.
	face, faceGap := nearestBoxFace(fromB, extentB)
	owner := a
	if faceGap > gap+s.flush {
		owner = b
		normal, gap = x.Scale(face.X).AddScaled(y, face.Y).AddScaled(z, face.Z), faceGap
	}
	bar := gap + s.flush // a face is steadier, so an edge has to beat it
	for _, edge := range [3]vec{x, y, z} {
		for _, axis := range [3]vec{{Y: -edge.Z, Z: edge.Y}, {X: edge.Z, Z: -edge.X}, {X: -edge.Y, Y: edge.X}} {
			sq, along := axis.LenSq(), axis.Dot(c)
			if sq < skewSinSq {
				continue
			}
			ofB := vec{X: axis.Dot(x), Y: axis.Dot(y), Z: axis.Dot(z)}.Abs().Dot(b.half)
			if apart := math.Abs(along) - axis.Abs().Dot(a.half) - ofB; apart*math.Abs(apart) > bar*math.Abs(bar)*sq {
				length := math.Sqrt(sq)
				normal, gap = axis.Scale(math.Copysign(1/length, along)), apart/length
				bar, owner = gap, nil
			}
		}
	}
	return s.boxesAlong(a, b, owner, w, apply(&a.axes, normal), gap, now, within)
}

// boxesAlong deals with two boxes that are a gap apart along their best axis. That is the normal of a face of owner, unless that is nil.
func (s *Scratch) boxesAlong(a, b, owner *piece, w *Witness, normal vec, gap float64, now *instant, within float64) bool {
	if gap > s.margin && (gap > s.margin+s.motion.travel || gap > s.margin+s.motion.closing(now, normal)) {
		s.notePlane(w, now, normal, gap)
		return true
	}
	w.SetAxis(normal)
	return gap <= within && !s.motion.freedom.isBarred(a, b, normal, gap) && s.boxPatch(a, b, owner, normal, gap, now)
}

// boxPatch emits the patch along normal, if it holds the points that are gap apart.
func (s *Scratch) boxPatch(a, b, owner *piece, normal vec, gap float64, now *instant) bool {
	switch owner {
	case a:
		s.patch.boxFaces(a, b, false, normal, s.reachAt(0))
	case b:
		s.patch.boxFaces(b, a, true, normal, s.reachAt(0))
	default:
		s.patch.along(a, b, normal, s.reachAt(0), s.flush)
	}
	if s.patch.deepest > gap+s.flush {
		return false
	}
	s.addPatch(now)
	return true
}
