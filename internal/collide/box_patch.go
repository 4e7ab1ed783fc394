package collide

import "math"

// boxFaces is [patch.along] for two boxes, when the normal is that of a face of the first. In that box's axes the face is
// a rectangle about the origin, so clipping to it takes only comparisons. The box is the mover if isMover is set.
func (p *patch) boxFaces(window, other *piece, isMover bool, normal vec, reach float64) {
	p.reset(normal, reach)
	up := normal
	if isMover {
		up = normal.Neg()
	}
	across, along, halfX, halfY, top := window.faceAlong(up)
	u, v, halfU, halfV, depth := other.faceAlong(up.Neg())
	seen := func(d vec) vec { return vec{X: d.Dot(across), Y: d.Dot(along), Z: d.Dot(up)} }
	centre := seen(other.pos.AddScaled(u.Cross(v), depth).Sub(window.pos))
	u, v = seen(u).Scale(halfU), seen(v).Scale(halfV)

	var buffers [2][12]vec
	points := &buffers[0]
	points[0], points[1], points[2], points[3] = centre.Add(u).Add(v), centre.Sub(u).Add(v), centre.Sub(u).Sub(v), centre.Add(u).Sub(v)
	count, tiny, extent := 4, precision(window, other), u.Abs().Add(v.Abs())
	lo, hi := centre.Sub(extent), centre.Add(extent)
	for side, limit := range [...]float64{halfX, halfY, halfX, halfY} {
		if [...]float64{hi.X, hi.Y, -lo.X, -lo.Y}[side] > limit+tiny {
			kept := &buffers[0]
			if points == kept {
				kept = &buffers[1]
			}
			if points, count = kept, keepWithin(kept, points[:count], sideNormals[side], limit+tiny); count == 0 {
				return
			}
		}
	}
	for _, q := range points[:count] {
		height := top
		if isMover {
			height = q.Z
		}
		p.add(window.pos.AddScaled(across, q.X).AddScaled(along, q.Y).AddScaled(up, height), q.Z-top)
	}
	p.outline = len(p.points)
}

var sideNormals = [...][2]float64{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}

// keepWithin is keepAbove for a side of a rectangle, and returns how many points it has kept.
func keepWithin(kept *[12]vec, points []vec, out [2]float64, limit float64) (count int) {
	inside := func(q vec) float64 { return limit - float64(q.X*out[0]) - float64(q.Y*out[1]) }
	from := points[len(points)-1]
	was := inside(from)
	for _, to := range points {
		is := inside(to)
		kept[count] = from.Lerp(to, was/(was-is))
		count += int(signBit(was) ^ signBit(is))
		kept[count] = to
		count = min(count+1-int(signBit(is)), len(kept)-2) // rounding can make a polygon cross a line more than twice
		from, was = to, is
	}
	return count
}

// faceAlong returns the face of the box p that most faces d: its axes, whose cross product is its normal, its half-extents along them, and its distance from the centre.
func (p *piece) faceAlong(d vec) (u, v vec, halfU, halfV, distance float64) {
	axes := [...]*vec{&p.axes.X, &p.axes.Y, &p.axes.Z, &p.axes.X, &p.axes.Y}
	half := [...]float64{p.half.X, p.half.Y, p.half.Z, p.half.X, p.half.Y}
	facing := unapply(&p.axes, d).Abs()
	i := greatestOf(facing.X, facing.Y, facing.Z)
	return axes[i+1].Scale(math.Copysign(1, axes[i].Dot(d))), *axes[i+2], half[i+1], half[i+2], half[i]
}
