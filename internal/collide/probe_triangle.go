package collide

// A trianglePair is the narrow phase of a probe against one triangle at a time.
type trianglePair struct {
	probe  probe
	narrow *Queries // that it is part of
	sat    triangleSAT
	held   corners // the triangle that GJK is looking at

	nearby    []int32
	undecided []doubt
}

// A doubt is a triangle that faces the probe from some gap, and that may or may not reach it.
type doubt struct {
	corners
	faceGap float64
}

// An exit is the separation of the probe from a triangle: moving it by −gap along normal makes them just touch.
type exit struct {
	normal   vec // unit, out of the triangle
	gap      float64
	point    vec // on the triangle
	hasPoint bool
}

// exitFrom returns the shortest way out of t, given the gap along its normal. A gap above limit is only a lower bound.
// Where t's normal is as good as any, it is the one returned.
func (q *trianglePair) exitFrom(t *corners, faceGap, limit float64) (e exit) {
	p := &q.probe
	if p.solid.kind == box || p.solid.kind == hull || p.solid.kind == capsule && q.isPierced(t) {
		e.normal, e.gap = q.sat.separate(p, t, faceGap, limit)
		if e.gap > 0 && e.gap <= limit {
			e = q.distanceFrom(t, limit)
		}
	} else {
		e = q.distanceFrom(t, limit)
	}
	if e.gap <= limit && e.gap <= faceGap+float64(2*p.touch) {
		e.normal, e.gap = t.normal, faceGap
	}
	return e
}

// isPierced reports whether the axis of a capsule goes through t.
func (q *trianglePair) isPierced(t *corners) bool {
	tip := q.probe.axes.Y.Scale(q.probe.obbHalf.Y)
	level, rise := t.v[0].Dot(t.normal), tip.Dot(t.normal)
	return level*level < rise*rise && t.holds(tip.Scale(level/rise), 0)
}

// distanceFrom is exitFrom by the general routines.
func (q *trianglePair) distanceFrom(t *corners, limit float64) exit {
	if p := &q.probe; p.solid.kind == ball {
		on, over := t.nearest(vec{})
		distance := on.Len()
		if over || distance <= p.touch {
			return exit{t.normal, -on.Dot(t.normal) - p.round, on, true}
		}
		return exit{on.Scale(-1 / distance), distance - p.round, on, true}
	}
	var a piece
	q.held = *t
	a.setTriangle(&q.held)
	found := q.narrow.separate(&a, &q.probe.piece, limit)
	return exit{found.normal, found.gap, found.onA, true}
}

// locate gives e its point, if it has none yet.
func (q *trianglePair) locate(t *corners, e *exit) {
	if !e.hasPoint {
		e.point, e.hasPoint = q.probe.witness(t, e.normal, e.gap), true
	}
}

// A verdict is what the quick tests make of a triangle.
type verdict uint8

const (
	isClear verdict = iota
	isNear
	isUndecided
)

// isWithin reports whether t, which it may turn over, is no more than margin from the probe.
func (q *trianglePair) isWithin(t *corners, margin float64) bool {
	v, faceGap := q.glance(t, margin)
	return v == isNear || v == isUndecided && q.exitFrom(t, faceGap, margin).gap <= margin
}

// glance is [trianglePair.isWithin] by the quick tests alone. If they cannot tell, it also returns the gap along t's normal.
func (q *trianglePair) glance(t *corners, margin float64) (v verdict, faceGap float64) {
	p := &q.probe
	if p.misses(t, margin) {
		return isClear, 0
	}
	if p.solid.kind != ball {
		var lowest vec
		if lowest, faceGap = p.over(t); faceGap > margin {
			return isClear, 0
		}
		if point, _, ok := p.crossing(t, lowest, faceGap); ok && t.holds(point, 0) {
			return isNear, 0
		}
	}
	// The largest ball inside the probe may reach t, or the direction to that ball may part the two.
	on, isOver := t.nearest(p.centre)
	away := p.centre.Sub(on)
	if reach := p.solid.inner + margin; away.LenSq() <= reach*reach {
		return isNear, 0
	}
	if p.solid.kind == ball {
		return isClear, 0
	}
	if normal := away.Unit(); !isOver && p.piece.level(normal)-t.top(normal) > margin+p.touch {
		return isClear, 0
	}
	return isUndecided, faceGap
}

// touchesAfter reports whether the probe would touch t if it were moved.
func (q *trianglePair) touchesAfter(t *corners, move vec) bool {
	moved := t.minus(move)
	return q.isWithin(&moved, 0)
}

// reachesSurface reports whether any triangle is within margin of the probe. It leaves those that need an exact test until last, as a neighbour often settles it.
func (q *trianglePair) reachesSurface(margin float64) bool {
	p := &q.probe
	lo, hi := p.aabb(margin)
	q.nearby, q.undecided = p.surface.Overlap(lo, hi, q.nearby[:0]), q.undecided[:0]
	var t corners
	for _, i := range q.nearby {
		p.load(&t, i)
		switch v, faceGap := q.glance(&t, margin); v {
		case isNear:
			return true
		case isUndecided:
			q.undecided = append(q.undecided, doubt{t, faceGap})
		}
	}
	for i := range q.undecided {
		if d := &q.undecided[i]; q.exitFrom(&d.corners, d.faceGap, margin).gap <= margin {
			return true
		}
	}
	return false
}
