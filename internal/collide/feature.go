package collide

import "math"

// feature is the part of a piece's surface that faces a given way: a segment or a polygon.
type feature struct {
	points []vec   // a polygon's run counter-clockwise about normal
	normal vec     // of a polygon
	facing float64 // the cosine between normal and the way asked for; 0 for a segment
	centre vec     // of a cylinder's cap, for which points is an inscribed octagon
	radius float64 // of a cap, or 0
	bend   float64 // the radius to which the surface curves away on either side of a segment
}

func (f *feature) isSegment() bool { return len(f.points) == 2 }

// find sets f to the feature of p that faces the unit vector d. It holds p's farthest point that
// way, to within flush. p is not a ball.
func (f *feature) find(p *piece, d vec, flush float64) {
	f.points, f.facing, f.radius, f.bend = f.points[:0], 0, 0, 0
	switch p.kind {
	case capsule:
		f.side(p, d)
		return
	case cylinder:
		f.cylinder(p, d, flush)
		return
	case box:
		f.box(p, d)
	case hull:
		f.hull(p, d)
	default:
		t := p.tri
		if f.normal = t.normal; t.normal.Dot(d) >= 0 {
			f.points = append(f.points, t.v[0], t.v[1], t.v[2])
		} else {
			f.points, f.normal = append(f.points, t.v[0], t.v[2], t.v[1]), t.normal.Neg()
		}
	}
	if f.facing = f.normal.Dot(d); f.facing < edgeOnCos {
		f.narrow(f.leadingEdge(d))
	}
}

// side sets f to the line along a capsule or a cylinder that lies the way out from its axis.
func (f *feature) side(p *piece, out vec) {
	from, to := p.ends()
	f.bend = p.half.X
	f.points = append(f.points, from.AddScaled(out, f.bend), to.AddScaled(out, f.bend))
}

func (f *feature) cylinder(p *piece, d vec, flush float64) {
	local := unapply(&p.axes, d)
	tilt := vec{X: local.X, Z: local.Z}.Len()
	u := p.axes.X
	// A cap that lies flat keeps its corners where they are, so that its points can be matched from
	// call to call. A tilted one has a corner at its lowest point, so that it rolls on a true circle.
	if tilt*p.half.X > flush || tilt > uprightSin {
		u = p.axes.X.Scale(local.X/tilt).AddScaled(p.axes.Z, local.Z/tilt)
	}
	if tilt > math.Abs(local.Y) {
		f.side(p, u)
		return
	}
	f.normal, f.facing, f.radius = p.axes.Y.Scale(math.Copysign(1, local.Y)), math.Abs(local.Y), p.half.X
	f.centre = p.pos.AddScaled(f.normal, p.half.Y)
	u = u.Scale(f.radius)
	v := f.normal.Cross(u)
	c, uv, vu := f.centre, u.Add(v).Scale(math.Sqrt2/2), v.Sub(u).Scale(math.Sqrt2/2)
	f.points = append(f.points, c.Add(u), c.Add(uv), c.Add(v), c.Add(vu), c.Sub(u), c.Sub(uv), c.Sub(v), c.Sub(vu))
}

func (f *feature) box(p *piece, d vec) {
	local := unapply(&p.axes, d)
	var u, v vec
	var along, height float64
	switch size := local.Abs(); {
	case size.Y >= size.X && size.Y >= size.Z:
		f.normal, along, height, u, v = p.axes.Y, local.Y, p.half.Y, p.axes.Z.Scale(p.half.Z), p.axes.X.Scale(p.half.X)
	case size.X >= size.Z:
		f.normal, along, height, u, v = p.axes.X, local.X, p.half.X, p.axes.Y.Scale(p.half.Y), p.axes.Z.Scale(p.half.Z)
	default:
		f.normal, along, height, u, v = p.axes.Z, local.Z, p.half.Z, p.axes.X.Scale(p.half.X), p.axes.Y.Scale(p.half.Y)
	}
	if along < 0 {
		f.normal, u = f.normal.Neg(), u.Neg()
	}
	c := p.pos.AddScaled(f.normal, height)
	f.points = append(f.points, c.Add(u).Add(v), c.Sub(u).Add(v), c.Sub(u).Sub(v), c.Add(u).Sub(v))
}

// hull takes the best of the faces round the farthest vertex.
func (f *feature) hull(p *piece, d vec) {
	local, h := unapply(&p.axes, d), p.hull
	faces, edges := h.Faces(), h.Edges()
	best, most := int32(0), math.Inf(-1)
	for _, e := range h.EdgesAt(h.Support(local)) {
		for _, i := range edges[e].Faces {
			if facing := faces[i].Normal.Dot(local); facing > most {
				best, most = i, facing
			}
		}
	}
	f.normal = apply(&p.axes, faces[best].Normal)
	for _, v := range faces[best].Loop {
		f.points = append(f.points, p.place(h.Vertices()[v]))
	}
}

// leadingEdge returns the edge of a polygon that holds its farthest point along d and lies most across d.
func (f *feature) leadingEdge(d vec) (from, to vec) {
	i, n := farthest(f.points, d), len(f.points)
	tip, before, after := f.points[i], f.points[(i+n-1)%n], f.points[(i+1)%n]
	if before.Sub(tip).Unit().Dot(d) > after.Sub(tip).Unit().Dot(d) {
		return tip, before
	}
	return tip, after
}

// narrow makes f a sharp edge.
func (f *feature) narrow(from, to vec) {
	f.points, f.facing = append(f.points[:0], from, to), 0
}

// covers reports whether a point lies within the polygon f, as seen along d.
func (f *feature) covers(point, d vec) bool {
	from := f.points[len(f.points)-1]
	for _, to := range f.points {
		if d.Cross(to.Sub(from)).Dot(point.Sub(from)) < 0 {
			return false
		}
		from = to
	}
	return true
}

// height returns how far along d it is from the plane of the polygon f to point.
func (f *feature) height(point, d vec) float64 {
	return point.Sub(f.points[0]).Dot(f.normal) / d.Dot(f.normal)
}

// nearlyParallel reports whether lines along u and v touch over a length.
func nearlyParallel(u, v vec) bool { return u.Cross(v).LenSq() < parallelSinSq*u.LenSq()*v.LenSq() }
