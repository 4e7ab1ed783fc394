package collide

// admitSphere is admitNear for a ball, for which one contact point rules out every triangle behind its plane. See mesh.go.
func (w *meshCollider) admitSphere(b *piece, now *instant, beyond, within, reach float64) {
	centre, radius := b.pos, b.skin
	w.queue = w.queue[:0]
	for i := range w.facets {
		f := &w.facets[i]
		if f.held {
			continue
		}
		f.over = f.face(centre) - radius
		f.found.normal, f.found.gap = f.normal, f.over
		if f.over > within {
			continue
		}
		f.held = w.hiding(f) >= 0
		if f.held {
			continue
		}
		on, over := f.nearest(centre)
		normal, gap := f.normal, f.over
		if !over {
			way := centre.Sub(on)
			distance := way.Len()
			gap = distance - radius
			if distance > w.flush {
				normal = way.Scale(1 / distance)
			}
		}
		f.found.normal, f.found.gap = normal, gap
		if gap <= within && gap >= beyond {
			f.found.onA, f.found.onB = on, centre.AddScaled(normal, -radius)
			if over {
				gap -= w.flush // a face comes before an edge that is as near
			}
			w.enqueue(i, gap)
		}
	}
	if len(w.queue) == 0 {
		return
	}
	w.breakTies()
	for facet := range w.admissions {
		f := &w.facets[facet]
		switch {
		case w.hiding(f) >= 0:
		case f.found.normal == f.normal:
			w.patch.reset(f.normal, reach)
			w.patch.add(f.found.onA, f.found.gap)
			w.admit(facet, b, f.found.onA, now)
		case w.shadow(&f.found, 0) < 0:
			w.admitEdge(facet, b, now, reach)
		}
	}
	for i := range w.facets {
		if f := &w.facets[i]; !f.held {
			f.held = w.hiding(f) >= 0
		}
	}
}

// firstHitOfSphere is firstHit for a ball, when no turn moves either it or the mesh.
func (w *meshCollider) firstHitOfSphere(b *piece, p path) (facet int32, when float64, first separation) {
	radius := b.skin
	facet, when = -1, 1
	start := b.pos.Add(p.lift)

	// No triangle is met before its plane is. So once a face is hit, few edges are left to try.
	w.queue = w.queue[:0]
	for i := range w.facets {
		f := &w.facets[i]
		if f.held {
			continue
		}
		gap := f.face(start) - radius
		rate, t := -p.shift.Dot(f.normal), 0.0
		if gap > 0 {
			if gap > when*rate {
				continue
			}
			t = gap / rate
		}
		if w.hiding(f) >= 0 {
			continue
		}
		if centre := start.AddScaled(p.shift, t); rate > 0 && f.covers(centre, 0) {
			facet, when, first = int32(i), t, above(centre.AddScaled(f.normal, -radius), f.normal, min(gap, 0))
		} else {
			w.enqueue(i, t)
		}
	}
	var a piece
	for _, q := range w.queue {
		f := &w.facets[q.facet]
		if q.rank >= when || f.passedBy(start.AddScaled(p.shift, q.rank), start.AddScaled(p.shift, when), radius) {
			continue
		}
		a.setTriangle(&f.corners)
		var found separation
		if t, hit := w.timeOfImpact(&found, &a, b, &Witness{}, p, when); hit && t < when {
			facet, when, first = q.facet, t, found
		}
	}
	return facet, when, first
}
