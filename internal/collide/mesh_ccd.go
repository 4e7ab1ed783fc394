package collide

import "math"

// sweep is CCD against a mesh: it makes speculative contacts with what a fast mover hits.
// Each hit turns its path aside, as the solver will, and
// the new path is swept too: a ball that glances off the floor must not go through the wall.
// Any other mover may only be set spinning by a hit, so its first path is followed to the end as well.
func (w *meshCollider) sweep(b *piece, pad float64) {
	g := &w.motion
	p, settled := path{shift: g.shift}, 0
	settle := func() {
		p, settled = w.slidePath(b), len(w.planes)
		w.gatherTriangles(b, p, pad-float64(w.margin/2)) // a little less, so that most paths need no new search
	}
	if len(w.planes) > 0 && (b.kind == ball || w.slidePath(b).shift.Sub(g.shift).Len() <= w.margin) {
		settle()
	}
	var moved piece
	for range maxSweeps {
		facet, t, found := w.firstHit(b, p, settled)
		if facet < 0 {
			if settled == len(w.planes) {
				return
			}
			settle()
			continue
		}
		w.start = *b
		now := g.move(&moved, b, p, t)
		w.admitNear(&moved, &now, w.slop)
		if f := &w.facets[facet]; !f.held {
			w.admitHit(facet, &moved, &found, &now)
		}
		if b.kind == ball {
			settle()
		}
	}
}

// admitHit admits a hit that admitNear has left out. A slow mover would be tested again in time, but a fast one would be through.
func (w *meshCollider) admitHit(facet int32, b *piece, found *separation, now *instant) {
	f := &w.facets[facet]
	var a piece
	a.setTriangle(&f.corners)
	f.face(b.centre())
	low := b.lowest(f.normal)
	if gap := low.Sub(f.v[0]).Dot(f.normal); gap >= -w.margin {
		*found = above(low, f.normal, max(gap, found.gap))
	}
	w.patch.fromSeparation(&a, b, found, w.playAlong(now, found.normal, found.gap), w.reachAt(now.t)+max(found.gap, 0), w.flush)
	w.admit(facet, b, found.onA, now)
}

// slidePath returns the mover's path once it has been projected to slide along the contact planes, just clear of them.
func (w *meshCollider) slidePath(b *piece) path {
	g, clearance := &w.motion, float64(liftSlop*w.slop)
	drift := g.turnA.Cross(b.pos.Sub(g.pivot)) // of the mesh, where the mover is
	start, end := vec{}, g.shift
	for round := range settleRounds {
		moved := false
		for i := range w.planes {
			p := &w.planes[i]
			gap := p.gap
			if math.IsInf(gap, 1) {
				continue
			}
			if short := clearance - gap - start.Dot(p.out); short > w.flush {
				start, moved = start.AddScaled(p.out, short), true
			}
			// A push is taken back if others come to do its work, which leads to the least change, as in the solver.
			if round == 0 {
				p.push = 0
			}
			if more := max(clearance-gap-end.Sub(drift).Dot(p.out), -p.push); math.Abs(more) > w.flush {
				end, p.push, moved = end.AddScaled(p.out, more), p.push+more, true
			}
		}
		if !moved {
			break
		}
	}
	return path{start, end.Sub(start)}
}

// firstHit returns the first facet that b hits on a path that already slides along the first settled planes, or −1.
// Where the path has gone through one of the other planes, it hits nothing.
func (w *meshCollider) firstHit(b *piece, p path, settled int) (facet int32, when float64, first separation) {
	g := &w.motion
	if b.kind == ball && g.swingA+g.swingB == 0 {
		return w.firstHitOfSphere(b, p)
	}
	facet, when = -1, 1
	start := instant{path: p}
	tips := b.kind != ball && g.swingA+g.swingB > w.margin
	centre, most, lifted := b.centre().Add(p.lift), p.shift.Len()+g.swingA+g.swingB, p.lift.Len()+w.slop
	var a piece
	for i := range w.facets {
		f := &w.facets[i]
		if f.held || f.atStart > float64(when*most)+lifted {
			continue
		}
		if parting := &f.parting; g.swingA == 0 && f.atStart+p.lift.Dot(*parting) > max(when*g.closing(&start, *parting), 0)+w.slop {
			continue
		}
		f.face(centre)
		if gap := b.level(f.normal) + p.lift.Sub(f.v[0]).Dot(f.normal); gap > 0 && gap > when*g.closing(&start, f.normal) && g.swingA == 0 {
			continue
		}
		if !tips && w.hiding(f) >= 0 {
			continue
		}
		if from := b.pos.Add(p.lift); g.swingA == 0 && f.passedBy(from, from.AddScaled(p.shift, when), b.size+g.swingB+w.slop) {
			continue
		}
		a.setTriangle(&f.corners)
		var found separation
		if t, hit := w.timeOfImpact(&found, &a, b, &Witness{}, p, when); hit && (t < when || facet < 0) && w.shadow(&found, settled) < 0 {
			facet, when, first = int32(i), t, found
		}
	}
	return facet, when, first
}
