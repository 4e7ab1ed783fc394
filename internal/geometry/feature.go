package geometry

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// Feature is the part of a convex surface that faces a given direction: a segment or a polygon.
// The narrow phase clips the features of two shapes against each other to find their contact points.
type Feature struct {
	Points []geom.Vec3 // a polygon's run counter-clockwise about Normal
	Normal geom.Vec3   // of a polygon
	Facing float64     // the cosine between Normal and the direction asked for; 0 for a segment
	Centre geom.Vec3   // of a disc, for which Points is an inscribed octagon
	Radius float64     // of a disc, or 0
	Bend   [2]float64  // the radius of curvature of the surface across a segment, at each end; 0 for a sharp edge
}

// Reset empties f, and keeps its memory.
func (f *Feature) Reset() { f.Points, f.Facing, f.Radius, f.Bend = f.Points[:0], 0, 0, [2]float64{} }

// IsSegment reports whether f is a segment.
func (f *Feature) IsSegment() bool { return len(f.Points) == 2 }

// SetSegment makes an empty f a straight line on a curved surface.
func (f *Feature) SetSegment(from, to geom.Vec3, bendFrom, bendTo float64) {
	f.Points, f.Bend = append(f.Points, from, to), [2]float64{bendFrom, bendTo}
}

// SetDisc makes an empty f a disc. The first corner of its octagon lies along the unit vector out from the centre.
func (f *Feature) SetDisc(centre, normal, out geom.Vec3, radius, facing float64) {
	f.Centre, f.Normal, f.Radius, f.Facing = centre, normal, radius, facing
	u := out.Scale(radius)
	v := normal.Cross(u)
	c, uv, vu := centre, u.Add(v).Scale(math.Sqrt2/2), v.Sub(u).Scale(math.Sqrt2/2)
	f.Points = append(f.Points, c.Add(u), c.Add(uv), c.Add(v), c.Add(vu), c.Sub(u), c.Sub(uv), c.Sub(v), c.Sub(vu))
}
