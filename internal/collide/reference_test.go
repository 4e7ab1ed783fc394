package collide

import (
	"flag"
	"iter"
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
)

var (
	seed  = flag.Uint64("seed", 1, "of the random shapes")
	depth = flag.Int("depth", 1, "multiplies the number of random cases")
)

// The routines here are slow and plain, and share nothing with the ones under test.

// lump is a convex shape in the world: the hull of some points, swept by a ball or by a disc.
type lump struct {
	points    []vec
	triangles [][3]vec // the surface of a polyhedron
	ball      float64
	disc      float64
	axis      vec
	narrowing float64 // the share of its radius that the ball or the disc has lost at the second of two points
}

// lumps takes a body apart.
func (b *body) lumps() []lump { return lumpsOf(b.shape, b.Pose) }

func lumpsOf(s shape.Shape, pose geom.Pose) (all []lump) {
	axis := pose.Rotation.Rotate(up)
	ends := func(half float64) []vec { return []vec{pose.Apply(vec{Y: -half}), pose.Apply(vec{Y: half})} }
	switch s := s.(type) {
	case shape.Sphere:
		return []lump{{points: []vec{pose.Position}, ball: s.Radius}}
	case shape.Capsule:
		return []lump{{points: ends(s.HalfHeight), ball: s.Radius}}
	case shape.Cylinder:
		return []lump{{points: ends(s.HalfHeight), disc: s.Radius, axis: axis}}
	case shape.Cone:
		return []lump{{points: ends(s.HalfHeight), disc: s.Radius, axis: axis, narrowing: 1}}
	case shape.TaperedCapsule:
		return []lump{{points: ends(s.HalfHeight), ball: s.BottomRadius, narrowing: 1 - s.TopRadius/s.BottomRadius}}
	case shape.Box:
		var points []vec
		for i := range 8 {
			points = append(points, s.Half.Mul(v3(float64(i&1*2-1), float64(i&2-1), float64(i&4/2-1))))
		}
		return lumpsOf(must(shape.NewHull(points)), pose)
	case *shape.Compound:
		for p := range s.Parts() {
			all = append(all, lumpsOf(p.Shape, pose.Mul(p.Pose))...)
		}
		return all
	}
	var whole lump
	for v := range s.(interface{ Triangles() iter.Seq[[3]vec] }).Triangles() {
		v = [3]vec{pose.Apply(v[0]), pose.Apply(v[1]), pose.Apply(v[2])}
		all = append(all, lump{points: v[:], triangles: [][3]vec{v}})
		whole.triangles = append(whole.triangles, v)
		for _, p := range v {
			if !slices.Contains(whole.points, p) {
				whole.points = append(whole.points, p)
			}
		}
	}
	if _, solid := s.(*shape.Hull); solid {
		return []lump{whole}
	}
	return all
}

// extent returns how far l reaches along the unit vector d.
func (l *lump) extent(d vec) float64 {
	most, round := math.Inf(-1), l.ball+l.disc*d.Cross(l.axis).Len()
	for i, p := range l.points {
		if along := p.Dot(d) + round*(1-float64(i)*l.narrowing); along > most {
			most = along
		}
	}
	return most
}

// gapAlong returns the width of the slab between a and b. The greatest over all n is their separation.
func gapAlong(a, b *lump, n vec) float64 { return -b.extent(n.Neg()) - a.extent(n) }

// axes returns the face normals and edge directions of l.
func (l *lump) axes() (faces, edges []vec) {
	if len(l.points) == 2 {
		axis := l.points[1].Sub(l.points[0]).Unit()
		return []vec{axis}, []vec{axis}
	}
	for _, v := range l.triangles {
		faces = append(faces, v[1].Sub(v[0]).Cross(v[2].Sub(v[0])).Unit())
		for k := range 3 {
			if e := v[(k+1)%3].Sub(v[k]).Unit(); !slices.Contains(edges, e.Neg()) {
				edges = append(edges, e)
			}
		}
	}
	return faces, edges
}

// bestGap tries every separating axis of two polyhedra, which is exact if they overlap, and then
// climbs at random. It never exceeds the true separation.
func (d dice) bestGap(a, b *lump, hint vec) float64 {
	best, most := hint, gapAlong(a, b, hint)
	try := func(n vec) {
		n = n.Unit()
		if n != (vec{}) {
			if gap := gapAlong(a, b, n); gap > most {
				best, most = n, gap
			}
		}
	}
	facesA, edgesA := a.axes()
	facesB, edgesB := b.axes()
	axes := slices.Concat(facesA, facesB)
	for _, u := range edgesA {
		for _, v := range edgesB {
			axes = append(axes, u.Cross(v))
		}
	}
	for _, n := range axes {
		try(n)
		try(n.Neg())
	}
	for step := 4.0; step > 1e-6; step *= 0.95 {
		try(best.AddScaled(d.direction(), step))
	}
	return most
}

// distance returns how far p is from l, which is negative inside.
func (l *lump) distance(p vec) float64 {
	toSegment := func(a, b vec) float64 {
		if a == b {
			return p.Sub(a).Len()
		}
		return p.Sub(a.Lerp(b, min(max(p.Sub(a).Dot(b.Sub(a))/b.Sub(a).LenSq(), 0), 1))).Len()
	}
	if l.narrowing != 0 {
		return l.taperedDistance(p, toSegment)
	}
	if l.triangles == nil {
		a, b := l.points[0], l.points[len(l.points)-1]
		if l.disc == 0 {
			return toSegment(a, b) - l.ball
		}
		side, end := p.Sub(a).Cross(l.axis).Len()-l.disc, max(a.Sub(p).Dot(l.axis), p.Sub(b).Dot(l.axis))
		return math.Hypot(max(side, 0), max(end, 0)) + min(max(side, end), 0)
	}
	nearest, inside := math.Inf(1), len(l.triangles) > 1
	for _, v := range l.triangles {
		n, over := v[1].Sub(v[0]).Cross(v[2].Sub(v[0])).Unit(), true
		for k := range 3 {
			nearest = min(nearest, toSegment(v[k], v[(k+1)%3]))
			over = over && v[(k+1)%3].Sub(v[k]).Cross(p.Sub(v[k])).Dot(n) >= 0
		}
		height := p.Sub(v[0]).Dot(n)
		inside = inside && height < 0
		if over {
			nearest = min(nearest, math.Abs(height))
		}
	}
	if inside {
		return -nearest
	}
	return nearest
}

// taperedDistance searches among the balls along l, or measures to the section of its discs that passes through p.
func (l *lump) taperedDistance(p vec, toSegment func(a, b vec) float64) float64 {
	a, b := l.points[0], l.points[1]
	if l.disc == 0 {
		toBall := func(t float64) float64 { return p.Sub(a.Lerp(b, t)).Len() - l.ball*(1-t*l.narrowing) }
		lo, hi := 0.0, 1.0
		for range 70 {
			if u, v := lo+0.45*(hi-lo), hi-0.45*(hi-lo); toBall(u) < toBall(v) {
				hi = v
			} else {
				lo = u
			}
		}
		return toBall(lo)
	}
	out, t := p.Sub(a).Reject(l.axis), p.Sub(a).Dot(l.axis)/b.Sub(a).Len()
	inside := t > 0 && t < 1 && out.Len() < l.disc*(1-t*l.narrowing)
	if out.Len() < 1e-10 {
		out, _ = l.axis.Basis()
	}
	out = out.Reject(l.axis).Unit().Scale(l.disc)
	rimA, rimB := a.Add(out), b.AddScaled(out, 1-l.narrowing)
	nearest := min(toSegment(a, rimA), toSegment(rimA, rimB), toSegment(rimB, b))
	if inside {
		return -nearest
	}
	return nearest
}

func distanceTo(lumps []lump, p vec) float64 {
	nearest := math.Inf(1)
	for i := range lumps {
		nearest = min(nearest, lumps[i].distance(p))
	}
	return nearest
}

// pieces takes a body apart into what separate works on, in the same order as lumps.
func (b *body) pieces() []piece { return piecesOf(b.Solid, b.Pose) }

func piecesOf(s *Solid, pose geom.Pose) (all []piece) {
	switch s.kind {
	case compound:
		for _, p := range s.compound().Parts() {
			part := solidOf(p.Shape)
			all = append(all, piecesOf(&part, pose.Mul(p.Pose))...)
		}
	case mesh:
		for i := range s.mesh().All {
			v := s.mesh().Points(i)
			extend(&all).setTriangle(&corners{[3]vec{pose.Apply(v[0]), pose.Apply(v[1]), pose.Apply(v[2])}, pose.Rotation.Rotate(s.mesh().Normal(i))})
		}
	default:
		all = make([]piece, 1)
		all[0].set(s, pose.Position, pose.Rotation)
	}
	return all
}

// gapBetween returns the least separation over every pair of pieces. It leans on separate, which is
// checked against the routines above.
func gapBetween(s *separator, a, b *body) float64 {
	gap, ofA, ofB := math.Inf(1), a.pieces(), b.pieces()
	for i := range ofA {
		for j := range ofB {
			gap = min(gap, s.separate(&ofA[i], &ofB[j], gap).gap)
		}
	}
	return gap
}

// approachTo moves b, from where it is clear of a, straight towards it until the gap is as given
// or it has gone by.
func approachTo(s *separator, a, b *body, gap float64) *body {
	toward := a.Pose.Position.Sub(b.Pose.Position).Unit()
	b = b.moved(toward.Scale(-6))
	for range 60 {
		excess := gapBetween(s, a, b) - gap
		if excess < 1e-5 || excess > 7 {
			break
		}
		b = b.moved(toward.Scale(excess))
	}
	return b
}
