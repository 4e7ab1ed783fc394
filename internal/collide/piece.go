package collide

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/geometry"
)

// piece is a convex solid or a triangle, in working coordinates.
// It is a core with a skin: a ball's core is a point and a capsule's a segment. GJK and EPA work on cores.
type piece struct {
	kind            kind
	isAxial, isTube bool // as in geometry.Primitive

	skin   float64
	size   float64 // the radius about pos that holds it
	inner  float64 // the radius about its centre that it holds; +Inf for a triangle, so that it is never the lesser
	pos    vec
	half   vec
	axes   geom.Mat3 // not set for a ball or a triangle
	hull   *geometry.Hull
	tri    *corners
	convex geometry.Convex
}

// set makes p the convex solid s at a pose.
func (p *piece) set(s *Solid, pos vec, rotation geom.Quat) {
	p.kind, p.isAxial, p.isTube = s.kind, s.isAxial, s.isTube
	p.skin, p.size, p.inner, p.pos, p.half = s.skin, s.outer, s.inner, pos, s.half
	switch s.kind {
	case ball:
		return
	case declared:
		p.convex = s.convex
	case hull:
		p.hull = s.Hull()
	}
	setAxes(&p.axes, rotation)
}

// setTriangle makes p the triangle t, which it goes on pointing to.
func (p *piece) setTriangle(t *corners) {
	p.kind, p.isAxial, p.isTube, p.skin, p.inner, p.pos, p.tri = triangle, false, false, 0, math.Inf(1), t.v[0], t
	p.size = math.Sqrt(max(t.v[1].Sub(t.v[0]).LenSq(), t.v[2].Sub(t.v[0]).LenSq()))
}

func (p *piece) local(point vec) vec { return unapply(&p.axes, point.Sub(p.pos)) }

func (p *piece) place(local vec) vec {
	m := &p.axes
	return p.pos.Add(m.X.Scale(local.X).AddScaled(m.Y, local.Y).AddScaled(m.Z, local.Z))
}

// placement is how a declared shape is told where it is.
func (p *piece) placement() geometry.Placement {
	return geometry.Placement{Size: p.half, Position: p.pos, Axes: p.axes}
}

// centre returns a point well inside a solid piece.
func (p *piece) centre() vec {
	switch p.kind {
	case declared:
		return p.place(p.convex.Centre(p.half))
	case hull:
		return p.place(p.hull.Centroid())
	}
	return p.pos
}

// ends returns the two ends of the axis of a capsule or another tube.
func (p *piece) ends() (from, to vec) {
	tip := p.axes.Y.Scale(p.half.Y)
	return p.pos.Sub(tip), p.pos.Add(tip)
}

// support is the support mapping. It returns a point of p's core that is farthest along d.
func (p *piece) support(d vec) vec {
	point, _ := p.corner(d)
	return point
}

// corner is [piece.support], and also returns the number of that point if the core has corners.
func (p *piece) corner(d vec) (point vec, number int32) {
	switch p.kind {
	case hull:
		point, number = p.hull.Support(unapply(&p.axes, d))
	case box:
		along := unapply(&p.axes, d)
		number = signBits(along)
		point = flipped(p.half, number)
	case triangle:
		v := &p.tri.v
		number = greatestOf(v[0].Dot(d), v[1].Dot(d), v[2].Dot(d))
		return v[number], number
	case declared:
		point = p.convex.Support(p.half, unapply(&p.axes, d))
	case capsule:
		along := p.axes.Y.Dot(d)
		return p.pos.AddScaled(p.axes.Y, math.Copysign(p.half.Y, along)), signBit(along)
	default:
		return p.pos, 0
	}
	m := &p.axes // this is [piece.place], which is too long to be inlined
	return p.pos.Add(m.X.Scale(point.X).AddScaled(m.Y, point.Y).AddScaled(m.Z, point.Z)), number
}

func (p *piece) hasCorners() bool { return p.kind != declared }

// cornerAt returns a corner of p's core, whatever the number.
func (p *piece) cornerAt(number int32) vec {
	switch p.kind {
	case hull:
		return p.place(p.hull.Vertex(min(number, int32(len(p.hull.Vertices())-1))))
	case box:
		return p.place(flipped(p.half, number))
	case triangle:
		return p.tri.v[min(number, 2)]
	case capsule:
		return p.pos.AddScaled(p.axes.Y, float64(1-2*(number&1))*p.half.Y)
	}
	return p.pos
}

// lowest returns a point of p's surface that is farthest against the unit vector up.
func (p *piece) lowest(up vec) vec { return p.support(up.Neg()).AddScaled(up, -p.skin) }

// level returns how far along the unit vector up the lowest point of p's surface is.
func (p *piece) level(up vec) float64 {
	switch p.kind {
	case hull:
		extent, _ := p.hull.Extent(unapply(&p.axes, up.Neg()))
		return p.pos.Dot(up) - extent
	case box:
		return p.pos.Dot(up) - unapply(&p.axes, up).Abs().Dot(p.half)
	}
	return p.lowest(up).Dot(up)
}

// farthest returns the index of the point that is farthest along d.
func farthest(points []vec, d vec) int {
	best, most := 0, points[0].Dot(d)
	for i := 1; i < len(points); i++ {
		if along := points[i].Dot(d); along > most {
			best, most = i, along
		}
	}
	return best
}

// aabb returns the smallest AABB, in working axes, that holds a solid piece.
func (p *piece) aabb() (lo, hi vec) {
	var half vec
	switch p.kind {
	case ball:
		half = splat(p.skin)
	case capsule:
		half = splat(p.skin).AddScaled(p.axes.Y.Abs(), p.half.Y)
	case declared:
		return p.convex.AABB(p.placement())
	case box:
		half = span(&p.axes, p.half)
	default:
		h, m := p.hull, &p.axes
		along := func(d vec) (least, most float64) {
			least, _ = h.Extent(d.Neg())
			most, _ = h.Extent(d)
			return -least, most
		}
		lo.X, hi.X = along(vec{X: m.X.X, Y: m.Y.X, Z: m.Z.X})
		lo.Y, hi.Y = along(vec{X: m.X.Y, Y: m.Y.Y, Z: m.Z.Y})
		lo.Z, hi.Z = along(vec{X: m.X.Z, Y: m.Y.Z, Z: m.Z.Z})
		return p.pos.Add(lo), p.pos.Add(hi)
	}
	return p.pos.Sub(half), p.pos.Add(half)
}

// cropLarger returns a and b, but with part in place of one that is a box far larger than the other.
func cropLarger(a, b, part *piece) (_, _ *piece) {
	switch {
	case a.kind == box && a.size > cropAbove*b.size:
		*part = a.cropped(b)
		return part, b
	case b.kind == box && b.size > cropAbove*a.size:
		*part = b.cropped(a)
		return a, part
	}
	return a, b
}

// cropped returns the part of the box p that can matter to the much smaller piece near.
// GJK among corners thousands of kilometres away would lose the digits of the answer.
func (p *piece) cropped(near *piece) piece {
	centre := p.local(near.pos)
	beyond := centre.Abs().Sub(p.half)
	distance := beyond.Max(vec{}).Len() - min(max(beyond.X, beyond.Y, beyond.Z), 0)
	window := splat(distance + float64(4*near.size))
	lo, hi := centre.Sub(window).Max(p.half.Neg()), centre.Add(window).Min(p.half)
	part := *p
	part.half = hi.Sub(lo).Scale(0.5)
	part.pos, part.size = near.pos.Add(apply(&p.axes, lo.Sub(centre).Add(part.half))), part.half.Len()
	return part
}
