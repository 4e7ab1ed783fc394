package collide

import (
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/internal/geometry"
)

// feature is the segment or polygon of a piece's surface that faces a given direction.
type feature struct {
	geometry.Feature
	tip     tip                  // of a hull, if that is known; see tip.go
	corners [manyCorners - 1]vec // work space
	spare   []vec                // for the corners of a stretched hull
	isWhole bool                 // Points are all of the tip
	along   vec                  // the direction that it was found for, or zero once it is no longer good for that
}

// find sets f to the feature of p that faces the unit vector d. It holds p's farthest point that
// way, to within flush. p is not a ball.
func (f *feature) find(p *piece, d vec, flush float64) {
	f.Reset()
	f.tip.count, f.isWhole, f.along = manyCorners, false, d
	switch p.kind {
	case capsule:
		from, to := p.ends()
		f.SetSegment(from.AddScaled(d, p.skin), to.AddScaled(d, p.skin), p.skin, p.skin)
		return
	case declared:
		p.convex.Feature(&f.Feature, p.placement(), d, flush)
		if f.IsSegment() {
			return
		}
	case box:
		f.box(p, d)
	case hull:
		f.hull(p, d)
	default:
		t := p.tri
		f.Normal = t.normal
		if t.normal.Dot(d) >= 0 {
			f.Points = append(f.Points, t.v[0], t.v[1], t.v[2])
		} else {
			f.Points, f.Normal = append(f.Points, t.v[0], t.v[2], t.v[1]), t.normal.Neg()
		}
	}
	f.Facing = f.Normal.Dot(d)
	if f.Facing < edgeOnCos {
		f.narrow(f.leadingEdge(d))
	}
}

func (f *feature) box(p *piece, d vec) {
	local := unapply(&p.axes, d)
	var u, v vec
	var along, height float64
	switch size := local.Abs(); {
	case size.Y >= size.X && size.Y >= size.Z:
		f.Normal, along, height, u, v = p.axes.Y, local.Y, p.half.Y, p.axes.Z.Scale(p.half.Z), p.axes.X.Scale(p.half.X)
	case size.X >= size.Z:
		f.Normal, along, height, u, v = p.axes.X, local.X, p.half.X, p.axes.Y.Scale(p.half.Y), p.axes.Z.Scale(p.half.Z)
	default:
		f.Normal, along, height, u, v = p.axes.Z, local.Z, p.half.Z, p.axes.X.Scale(p.half.X), p.axes.Y.Scale(p.half.Y)
	}
	if along < 0 {
		f.Normal, u = f.Normal.Neg(), u.Neg()
	}
	c := p.pos.AddScaled(f.Normal, height)
	f.Points = append(f.Points, c.Add(u).Add(v), c.Sub(u).Add(v), c.Sub(u).Sub(v), c.Add(u).Sub(v))
}

// hull takes the best of the faces round the farthest vertex.
func (f *feature) hull(p *piece, d vec) {
	local, h := unapply(&p.axes, d), p.hull
	faces, stretch := h.Faces(), h.Stretch()
	var spare geometry.Face
	best, most := int32(0), math.Inf(-1)
	_, farthest := h.Extent(local)
	for _, i := range h.FacesAt(farthest) {
		if facing := stretch.Face(&faces[i], &spare).Normal.Dot(local); facing > most {
			best, most = i, facing
		}
	}
	f.Normal = apply(&p.axes, stretch.Face(&faces[best], &spare).Normal)
	for _, v := range faces[best].Loop {
		f.Points = append(f.Points, p.place(h.Vertex(v)))
	}
	if stretch.IsMirror() {
		slices.Reverse(f.Points)
	}
}

// leadingEdge returns the edge of a polygon that holds its farthest point along d and lies most across d.
func (f *feature) leadingEdge(d vec) (from, to vec) {
	i, n := farthest(f.Points, d), len(f.Points)
	tip, before, after := f.Points[i], f.Points[(i+n-1)%n], f.Points[(i+1)%n]
	if before.Sub(tip).Unit().Dot(d) > after.Sub(tip).Unit().Dot(d) {
		return tip, before
	}
	return tip, after
}

// narrow makes f a sharp edge.
func (f *feature) narrow(from, to vec) {
	f.Points, f.Facing, f.along = append(f.Points[:0], from, to), 0, vec{}
}

// bendAt returns the radius of curvature across a segment, at the fraction t of its length.
func (f *feature) bendAt(t float64) float64 { return f.Bend[0] + float64(t*(f.Bend[1]-f.Bend[0])) }

// covers reports whether a point lies within the polygon f, as seen along d.
func (f *feature) covers(point, d vec) bool {
	from := f.Points[len(f.Points)-1]
	for _, to := range f.Points {
		if d.Cross(to.Sub(from)).Dot(point.Sub(from)) < 0 {
			return false
		}
		from = to
	}
	return true
}

// height returns how far along d it is from the plane of the polygon f to point.
func (f *feature) height(point, d vec) float64 {
	return point.Sub(f.Points[0]).Dot(f.Normal) / d.Dot(f.Normal)
}

// nearlyParallel reports whether lines along u and v touch over a length.
func nearlyParallel(u, v vec) bool { return u.Cross(v).LenSq() < parallelSinSq*u.LenSq()*v.LenSq() }
