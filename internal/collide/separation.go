package collide

import (
	"math"

	"github.com/fulcrum/fulcrum/internal/geometry"
)

// separation is the signed distance between two pieces. If they overlap, moving b by −gap along
// normal is the shortest way to part them.
type separation struct {
	normal   vec // unit, from a to b
	gap      float64
	onA, onB vec
	inset    float64 // how far the two can at least slide before other features are the closest; it may be left 0
}

func (p *separation) flip() { p.normal, p.onA, p.onB = p.normal.Neg(), p.onB, p.onA }

// addSkins turns the separation of two cores into that of the pieces.
func (p *separation) addSkins(a, b float64) {
	p.gap, p.onA, p.onB = p.gap-a-b, p.onA.AddScaled(p.normal, a), p.onB.AddScaled(p.normal, -b)
}

// between returns the separation of two points, along fallback if they are within tiny of each other.
func between(a, b, fallback vec, tiny float64) separation {
	d := b.Sub(a)
	length := d.Len()
	if length <= tiny {
		return separation{normal: fallback, onA: a, onB: b}
	}
	return separation{normal: d.Scale(1 / length), gap: length, onA: a, onB: b}
}

// above returns the separation of a point that is gap above a face.
func above(point, normal vec, gap float64) separation {
	return separation{normal: normal, gap: gap, onA: point.AddScaled(normal, -gap), onB: point}
}

// A separator finds the separations of convex pieces, with no knowledge of earlier ones. It holds the work space of EPA.
type separator struct{ polytope polytope }

// separate returns the separation of a and b. A gap above limit may be only a lower bound along
// its normal, with no meaning in its points.
func (s *separator) separate(a, b *piece, limit float64) (found separation) {
	if a.kind < b.kind {
		found = s.separate(b, a, limit)
		found.flip()
	} else if !found.inClosedForm(a, b, limit) {
		var part piece
		a, b = cropLarger(a, b, &part)
		found = s.gjk(a, b, limit+a.skin+b.skin)
		found.addSkins(a.skin, b.skin)
	}
	return found
}

// inClosedForm is [Scratch.separate] for the pairs and poses that need no search, and reports false for others. b is not of a later kind than a.
func (p *separation) inClosedForm(a, b *piece, limit float64) (ok bool) {
	switch {
	case a.kind == hull:
	case b.kind == ball:
		if _, isMeasurable := a.convex.(geometry.Measurable); a.kind == declared && !isMeasurable {
			return false
		}
		*p, ok = a.toPoint(b.pos), true
		p.addSkins(a.skin, b.skin)
	case a.kind == box:
		ok = p.overBoxFace(a, b, limit)
	case a.isTube && b.isTube:
		*p, ok = tubes(a, b)
	case a.kind == triangle && b.kind == capsule:
		*p, ok = triangleCapsule(a, b)
		p.addSkins(0, b.skin)
	}
	return ok
}

// toPoint returns the separation of p's core from a point. p is not a hull or a stretched solid.
func (p *piece) toPoint(point vec) separation {
	switch p.kind {
	case ball:
		return between(p.pos, point, vec{Y: 1}, 0)
	case capsule:
		along := clamp(point.Sub(p.pos).Dot(p.axes.Y), -p.half.Y, p.half.Y)
		return between(p.pos.AddScaled(p.axes.Y, along), point, p.axes.X, exactness*p.size)
	case declared:
		normal, distance := p.convex.(geometry.Measurable).Distance(p.half, p.local(point))
		return above(point, apply(&p.axes, normal), distance+p.skin)
	case box:
		c := p.local(point)
		d := c.Sub(vec{X: clamp(c.X, -p.half.X, p.half.X), Y: clamp(c.Y, -p.half.Y, p.half.Y), Z: clamp(c.Z, -p.half.Z, p.half.Z)})
		if length := d.Len(); length > 0 {
			return above(point, apply(&p.axes, vec{X: d.X / length, Y: d.Y / length, Z: d.Z / length}), length)
		}
		normal, gap := nearestBoxFace(c, p.half)
		return above(point, apply(&p.axes, normal), gap)
	}
	on, over := p.tri.nearest(point)
	if !over {
		return between(on, point, p.tri.normal, float64(rounding*p.size))
	}
	height := point.Sub(p.tri.v[0]).Dot(p.tri.normal)
	if height < 0 {
		return separation{normal: p.tri.normal.Neg(), gap: -height, onA: on, onB: point}
	}
	return separation{normal: p.tri.normal, gap: height, onA: on, onB: point}
}

// nearestBoxFace returns the face of a box that the local point c is highest above, and that height.
func nearestBoxFace(c, half vec) (normal vec, height float64) {
	beyond := c.Abs().Sub(half)
	switch {
	case beyond.Y >= beyond.X && beyond.Y >= beyond.Z:
		return vec{Y: math.Copysign(1, c.Y)}, beyond.Y
	case beyond.X >= beyond.Z:
		return vec{X: math.Copysign(1, c.X)}, beyond.X
	}
	return vec{Z: math.Copysign(1, c.Z)}, beyond.Z
}

// overBoxFace tries the face of the box a that b's centre is highest above. That face's gap is a
// lower bound on the separation, and the separation of b's lowest point from the box is an upper
// one. So if that point is nearest to the same face, the two meet.
func (p *separation) overBoxFace(a, b *piece, limit float64) bool {
	face, _ := nearestBoxFace(a.local(b.pos), a.half)
	normal := apply(&a.axes, face)
	low := b.lowest(normal)
	c := a.local(low)
	gap := c.Dot(face) - a.half.Dot(face.Abs())
	sides := c.Abs().Sub(a.half).Mul(splat(1).Sub(face.Abs())).Sub(face.Abs().Scale(math.MaxFloat32))
	p.normal, p.gap, p.onA, p.onB, p.inset = normal, gap, low.AddScaled(normal, -gap), low, -max(sides.X, sides.Y, sides.Z)
	return p.inset >= max(-gap, 0) && c.Dot(face) >= 0 || gap > limit
}

// tubes separates two capsules, or any two tubes, such as cylinders, that meet side to side.
func tubes(a, b *piece) (separation, bool) {
	a0, a1 := a.ends()
	b0, b1 := b.ends()
	p, q := nearestOnSegments(a0, a1, b0, b1)
	across := a.axes.Y.Cross(b.axes.Y)
	if across.LenSq() < exactness*exactness {
		across = a.axes.X
	}
	found := between(p, q, across.Unit(), precision(a, b))
	found.addSkins(a.half.X, b.half.X)
	return found, a.meetsSideOn(p, found) && b.meetsSideOn(q, found)
}

// meetsSideOn reports whether p is no different from a capsule for a separation that starts at the
// point on of its axis: the normal is square to the axis, and no cap is a shorter way out.
func (p *piece) meetsSideOn(on vec, found separation) bool {
	if p.kind == capsule {
		return true
	}
	toCap := p.half.Y - math.Abs(on.Sub(p.pos).Dot(p.axes.Y))
	return math.Abs(found.normal.Dot(p.axes.Y)) <= exactness && toCap >= -found.gap
}

// triangleCapsule separates a triangle from the axis of a capsule, if that does not touch it.
func triangleCapsule(a, b *piece) (separation, bool) {
	t := a.tri
	from, to := b.ends()
	low, high := from.Sub(t.v[0]).Dot(t.normal), to.Sub(t.v[0]).Dot(t.normal)
	if math.Abs(low) > math.Abs(high) {
		from, to, low, high = to, from, high, low
	}
	best := a.toPoint(from)
	if (low < 0) != (high < 0) {
		if t.covers(from.Lerp(to, low/(low-high)), 0) {
			return best, false
		}
	} else if best.gap == math.Abs(low) || best.normal.Dot(to.Sub(from)) >= 0 { // the rest of the segment leads away
		return best, best.gap > precision(a, b)
	}
	if other := a.toPoint(to); other.gap < best.gap {
		best = other
	}
	for k := range 3 {
		e0, e1 := t.edge(k)
		if p, q := nearestOnSegments(e0, e1, from, to); q.Sub(p).LenSq() < best.gap*best.gap {
			best = between(p, q, t.normal, 0)
		}
	}
	return best, best.gap > precision(a, b)
}
