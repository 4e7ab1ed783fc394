package collide

import (
	"math"
	"slices"
)

// The shortest way out of an overlap may lie along an axis on which neither body can move, as it does for the thin shapes of
// a flat game. A contact that pushed that way would hold nothing. So the way out is then sought among the directions that are left.

// freedom is the directions in which two bodies can move against each other, in working axes.
type freedom struct {
	count int    // of the axes; 0 if they are not limited, or cannot move at all
	axes  [2]vec // of unit length, and square to each other
}

// set takes the axes of the world that are not locked.
func (f *freedom) set(locked [3]bool) {
	f.count = 0
	if locked == [3]bool{} {
		return
	}
	for i, axis := range &unitAxes {
		if !locked[i] {
			f.axes[f.count] = axis
			f.count++
		}
	}
}

// isBarred reports whether two pieces are well into each other, and could hardly be pushed apart along a normal. A body that only grazes a backdrop is not.
func (f *freedom) isBarred(a, b *piece, normal vec, gap float64) bool {
	if f.count == 0 || -gap <= barredShare*min(a.inner, b.inner) {
		return false
	}
	free := 0.0
	for _, axis := range f.axes[:f.count] {
		free += float64(axis.Dot(normal) * axis.Dot(normal))
	}
	return free < edgeOnCos*edgeOnCos
}

// respectLocks replaces a separation that is barred with the shortest way out that is not.
func (s *Scratch) respectLocks(found *separation, a, b *piece) {
	if f := &s.motion.freedom; f.isBarred(a, b, found.normal, found.gap) {
		s.separateWithin(f, found, a, b)
	}
}

// separateWithin finds the shortest way out of an overlap along some axes. In a plane, that is EPA on a polygon.
func (s *Scratch) separateWithin(f *freedom, found *separation, a, b *piece) {
	found.gap, found.inset = math.Inf(-1), 0
	try := func(out vec) vec {
		w := b.lowest(out.Neg()).Sub(a.lowest(out))
		if depth := w.Dot(out); -depth > found.gap {
			found.normal, found.gap = out.Neg(), -depth
		}
		return w
	}
	u, v := f.axes[0], f.axes[1]
	if f.count == 1 {
		try(u)
		try(u.Neg())
	} else {
		s.rim = append(s.rim[:0], try(u), try(v), try(u.Neg()), try(v.Neg()))
		for axis := u.Cross(v); len(s.rim) < maxEPASteps; {
			at, out, distance := nearestSide(s.rim, axis)
			if -found.gap-distance <= s.flush {
				break
			}
			s.rim = slices.Insert(s.rim, at, try(out))
		}
	}
	found.onB = b.lowest(found.normal)
	found.onA = found.onB.AddScaled(found.normal, -found.gap)
}

// nearestSide returns where the side of a polygon that is nearest to the origin ends, its outward normal and its
// distance. The polygon runs counter-clockwise about an axis, down which it is seen.
func nearestSide(rim []vec, axis vec) (end int, out vec, distance float64) {
	distance = math.Inf(1)
	from := rim[len(rim)-1]
	for i, to := range rim {
		if normal := to.Sub(from).Cross(axis).Unit(); normal != (vec{}) && normal.Dot(from) < distance {
			end, out, distance = i, normal, normal.Dot(from)
		}
		from = to
	}
	return end, out, distance
}
