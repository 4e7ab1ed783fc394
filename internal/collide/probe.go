package collide

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/geometry"
)

// A probe is the convex solid of a query against a mesh or a height field. Its working coordinates
// are along the surface's axes, and count from its own origin.
//
// Most triangles are turned away by an oriented bounding box (OBB) with rounded edges, which needs no
// support mapping. That is the very shape of a ball, a capsule or a box.
type probe struct {
	solid   Solid
	piece   piece
	surface geometry.Surface
	origin  vec // in the surface's coordinates
	centre  vec // a point well inside it

	axes               geom.Mat3
	obbCentre, obbHalf vec // the first in working coordinates; the second without the rounding
	round              float64

	touch, flush, crack float64 // see castTouch, gapFlush and gapCrack
}

// set puts s at a pose in a surface's coordinates.
func (p *probe) set(s *Solid, surface geometry.Surface, pose *geom.Pose) {
	p.solid, p.surface, p.origin = *s, surface, pose.Position
	p.piece.set(s, vec{}, pose.Rotation)
	p.centre, p.obbCentre, p.obbHalf, p.round = vec{}, vec{}, s.half, 0
	p.axes.X, p.axes.Y, p.axes.Z = p.piece.axes.X, p.piece.axes.Y, p.piece.axes.Z
	switch s.kind {
	case ball:
		p.axes.X, p.axes.Y, p.axes.Z, p.obbHalf, p.round = vec{X: 1}, vec{Y: 1}, vec{Z: 1}, vec{}, s.skin
	case capsule:
		p.obbHalf, p.round = vec{Y: s.half.Y}, s.skin
	case declared:
		p.fit(s.convex.AABB(geometry.Placement{Size: s.half, Axes: geom.Mat3{X: vec{X: 1}, Y: vec{Y: 1}, Z: vec{Z: 1}}}))
	case hull:
		p.fit(s.Hull().Bounds())
	}
	p.touch, p.crack = float64(castTouch*s.outer), float64(gapCrack*s.inner)
	p.flush = min(float64(gapFlush*s.inner)+float64(modelRounding*(taxicab(p.origin)+s.outer)), p.crack)
}

// fit sets the OBB from the solid's bounds along its own axes.
func (p *probe) fit(lo, hi vec) {
	p.obbHalf = hi.Sub(lo).Scale(0.5)
	p.centre, p.obbCentre = p.piece.centre(), apply(&p.axes, lo.Add(p.obbHalf))
}

// taxicab returns the sum of the magnitudes of v's coordinates.
func taxicab(v vec) float64 { return math.Abs(v.X) + math.Abs(v.Y) + math.Abs(v.Z) }

// aabb returns a box, in the surface's coordinates, that holds all within margin of the probe.
func (p *probe) aabb(margin float64) (lo, hi vec) {
	half := span(&p.axes, p.obbHalf).Add(splat(p.round))
	lo, hi = p.obbCentre.Sub(half), p.obbCentre.Add(half)
	if p.solid.kind == hull {
		lo, hi = lo.Max(splat(-p.solid.outer)), hi.Min(splat(p.solid.outer))
	}
	grow := splat(margin + p.touch)
	return p.origin.Add(lo.Sub(grow)), p.origin.Add(hi.Add(grow))
}

// load sets t to triangle i of the surface.
func (p *probe) load(t *corners, i int32) {
	t.normal = p.surface.Load(&t.v, i, p.origin.Neg())
}

// coreRadius returns how far the OBB, less its rounding, reaches along d, times the length of d.
func (p *probe) coreRadius(d vec) float64 { return unapply(&p.axes, d).Abs().Dot(p.obbHalf) }

// misses reports whether t is sure to be more than margin from the probe. It is the separating axis
// test on t's normal and the axes of the OBB.
func (p *probe) misses(t *corners, margin float64) bool {
	a := t.v[0].Sub(p.obbCentre)
	reach := p.round + margin + p.touch + float64(cullRounding*taxicab(a))
	if math.Abs(a.Dot(t.normal)) > p.coreRadius(t.normal)+reach {
		return true
	}
	a, b, c := unapply(&p.axes, a), unapply(&p.axes, t.v[1].Sub(p.obbCentre)), unapply(&p.axes, t.v[2].Sub(p.obbCentre))
	half := p.obbHalf.Add(splat(reach))
	return outside(a.X, b.X, c.X, half.X)|outside(a.Y, b.Y, c.Y, half.Y)|outside(a.Z, b.Z, c.Z, half.Z) < 0
}

// outside is negative if a, b and c are all above half or all below −half. It has no branch to be guessed wrong.
func outside(a, b, c, half float64) int64 {
	return sign(half-a)&sign(half-b)&sign(half-c) | sign(half+a)&sign(half+b)&sign(half+c)
}

// sign returns an integer that is negative if x is.
func sign(x float64) int64 { return int64(math.Float64bits(x)) }

// over turns t to face the side of its plane that the probe leaves by soonest, and returns the probe's lowest point
// and that point's height. A probe that is halfway through leaves upwards, however the triangles are wound.
func (p *probe) over(t *corners) (lowest vec, gap float64) {
	height := t.face(p.centre)
	lowest = p.piece.lowest(t.normal)
	gap = lowest.Sub(t.v[0]).Dot(t.normal)
	if -gap < height+p.solid.inner-p.flush {
		return lowest, gap
	}
	highest := p.piece.lowest(t.normal.Neg())
	other := t.v[0].Sub(highest).Dot(t.normal)
	if other > gap+p.flush || other >= gap-p.flush && t.normal.Dot(upwards) < 0 {
		t.v[1], t.v[2], t.normal = t.v[2], t.v[1], t.normal.Neg()
		return highest, other
	}
	return lowest, gap
}

// upwards leans a little, so that it tells the two sides of an upright wall apart too.
var upwards = vec{X: 0.0123, Y: 1, Z: 0.00456}

// crossing returns where the line from the probe's lowest point, which is gap above t's plane, to its centre meets that plane,
// and the secant of the line's angle from the normal. The point is inside the probe. It is false if the line does not get there.
func (p *probe) crossing(t *corners, lowest vec, gap float64) (point vec, secant float64, ok bool) {
	line := p.centre.Sub(lowest)
	rise := line.Dot(t.normal)
	return lowest.AddScaled(line, -gap/rise), line.Len() / rise, gap <= 0 && -gap <= rise
}

// holds reports whether point lies over t, at least inset from each edge.
func (t *corners) holds(point vec, inset float64) bool {
	a, b, c := t.v[0].Sub(point), t.v[1].Sub(point), t.v[2].Sub(point)
	ab, bc, ca := b.Sub(a), c.Sub(b), a.Sub(c)
	u, v, w := a.Cross(ab).Dot(t.normal), b.Cross(bc).Dot(t.normal), c.Cross(ca).Dot(t.normal)
	if sign(u+0)|sign(v+0)|sign(w+0) < 0 {
		return false
	}
	sq := inset * inset
	return inset == 0 || u*u >= sq*ab.LenSq() && v*v >= sq*bc.LenSq() && w*w >= sq*ca.LenSq()
}

// top returns how far t reaches along d.
func (t *corners) top(d vec) float64 { return max(t.v[0].Dot(d), t.v[1].Dot(d), t.v[2].Dot(d)) }

// witness returns the point of t that the probe touches once it has been moved by −gap along normal, out of t.
func (p *probe) witness(t *corners, normal vec, gap float64) vec {
	if normal == t.normal {
		if on, over := t.nearest(p.piece.lowest(normal)); over {
			return on
		}
	}
	// What is left of t on the plane is a corner or an edge. Of an edge, the middle of the part in the probe is taken.
	best, level := t.v[farthest(t.v[:], normal)], t.top(normal)-p.touch
	longest := math.Inf(-1)
	for k := range 3 {
		from, to := t.edge(k)
		if from.Dot(normal) < level || to.Dot(normal) < level {
			continue
		}
		in := p.solid.interval(unapply(&p.axes, from.AddScaled(normal, gap)), unapply(&p.axes, to.Sub(from)), float64(2*p.touch))
		enter, leave := max(in.Enter, 0), min(in.Leave, 1)
		if leave-enter > longest {
			best, longest = from.Lerp(to, clamp((enter+leave)/2, 0, 1)), leave-enter
		}
	}
	return best
}
