package collide

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
)

// Contacts change little from one call to the next, and are shallow. So GJK starts from the features that it last
// ended on (Cameron, "Enhancing GJK", 1997), which mostly need only be confirmed. A shallow overlap needs no EPA: GJK is
// run from a point just outside the Minkowski difference, above the best normal so far, and gives a normal that is no worse.

// A Witness is what a pair of convex shapes remembers of its closest features. It is only ever a guess, so
// any value is safe. The zero Witness knows nothing.
type Witness struct {
	Normal  [3]float32  // from A to B
	Corners [3][2]uint8 // of each shape, for each vertex of the simplex
	Count   uint8
	IsApart bool // they had no manifold, and were apart along Normal by their clearance
}

// Axis returns the witness's normal.
func (w *Witness) Axis() geom.Vec3 {
	return vec{X: float64(w.Normal[0]), Y: float64(w.Normal[1]), Z: float64(w.Normal[2])}
}

// SetAxis sets that normal.
func (w *Witness) SetAxis(normal vec) {
	w.Normal[0], w.Normal[1], w.Normal[2] = float32(normal.X), float32(normal.Y), float32(normal.Z)
}

// flip exchanges A and B, if there is a witness.
func (w *Witness) flip() {
	if w != nil {
		w.Normal = [...]float32{-w.Normal[0], -w.Normal[1], -w.Normal[2]}
	}
}

// GapAlong returns how far apart two solids are along a unit vector from a to b, or −Inf if either is not convex.
func GapAlong(a, b *Placed, axis geom.Vec3) float64 {
	return b.Pose.Position.Sub(a.Pose.Position).Dot(axis) -
		a.Solid.extent(a.Pose.Rotation.Unrotate(axis)) - b.Solid.extent(b.Pose.Rotation.Unrotate(axis.Neg()))
}

// extent returns how far s reaches along a unit vector in its own axes.
func (s *Solid) extent(d vec) float64 {
	switch s.kind {
	case box:
		return s.half.Dot(d.Abs())
	case hull:
		extent, _ := s.Hull().Extent(d)
		return extent
	case declared:
		return s.convex.Support(s.half, d).Dot(d) + s.skin
	case ball, capsule:
		return float64(s.half.Y*math.Abs(d.Y)) + s.skin
	}
	return math.Inf(1)
}

// follow is [Scratch.separate] for contacts, given a witness, which it brings up to date. A gap above near may be
// only a lower bound, but is then most of the truth or is above the clearance.
func (s *Scratch) follow(found *separation, a, b *piece, w *Witness, near float64) {
	if a.kind < b.kind {
		w.flip()
		s.follow(found, b, a, w, near)
		w.flip()
		found.flip()
		return
	}
	if found.inClosedForm(a, b, max(near, s.clearance)) {
		w.SetAxis(found.normal)
		w.Count = 0
		return
	}
	var part piece
	a, b = cropLarger(a, b, &part)
	x, skins := &s.simplex, a.skin+b.skin
	distance := x.recall(found, a, b, w, s.flush)
	switch {
	case s.isFarEnough(found.gap-skins, distance-skins, near):
	case x.count == 3 && distance-found.gap <= precision(a, b):
		x.finish(found)
		s.checkDepth(found, a, b)
	default:
		s.descend(found, a, b, near)
	}
	x.remember(w, found.normal, a, b)
	if skins > 0 {
		found.addSkins(a.skin, b.skin)
	}
}

// followTriangle is [Scratch.follow] with no witness, for a triangle that faces b.
func (s *Scratch) followTriangle(found *separation, a, b *piece, near float64) {
	if b.kind <= capsule {
		s.follow(found, a, b, &Witness{}, near)
		return
	}
	x, core := &s.simplex, b.support(a.tri.normal.Neg())
	for i, corner := range &a.tri.v {
		x.v[i].w, x.v[i].onA = core.Sub(corner), corner
	}
	x.count, found.normal, found.gap = 3, a.tri.normal, x.v[0].w.Dot(a.tri.normal)
	s.descend(found, a, b, near)
	found.addSkins(0, b.skin)
}

// isFarEnough reports whether a lower bound on a gap will do, given an upper one.
func (s *Scratch) isFarEnough(lower, upper, near float64) bool {
	return lower > near && (lower > fairShare*upper || lower > s.clearance)
}

// recall sets x to the part of the witness's simplex that is now nearest, and found to the gap along the likeliest
// normal. It returns the signed distance of the simplex, or +Inf if the witness has none.
func (x *simplex) recall(found *separation, a, b *piece, w *Witness, flush float64) (distance float64) {
	normal := w.Axis()
	x.count, distance = min(int(w.Count), len(w.Corners)), math.Inf(1)
	for i, ids := range w.Corners[:x.count] {
		v := &x.v[i]
		v.onA, v.a, v.b = a.cornerAt(int32(ids[0])), ids[0], ids[1]
		v.w = b.cornerAt(int32(ids[1])).Sub(v.onA)
	}
	if !a.hasCorners() || !b.hasCorners() {
		x.count = 0
	}
	if x.count > 0 {
		nearest := x.nearestToOrigin()
		if x.count == 3 {
			face := x.v[1].w.Sub(x.v[0].w).Cross(x.v[2].w.Sub(x.v[0].w))
			normal = face.Scale(math.Copysign(1, face.Dot(normal)))
		} else if distance = nearest.Len(); distance > flush && nearest.Dot(normal) > 0 {
			normal = nearest
		}
	}
	if sq := normal.LenSq(); sq > 1e-100 && sq < 1e100 {
		normal = normal.Scale(1 / math.Sqrt(sq))
	} else {
		normal, x.count = firstGuess(a, b), 0
	}
	if x.count == 3 {
		distance = x.v[0].w.Dot(normal)
	}
	next := &x.v[x.count]
	next.setSupport(a, b, normal.Neg())
	found.normal, found.gap, found.inset = normal, next.w.Dot(normal), 0
	x.count = max(x.count, 1)
	return distance
}

func (x *simplex) remember(w *Witness, normal vec, a, b *piece) {
	w.SetAxis(normal)
	w.Count = 0
	if a.hasCorners() && b.hasCorners() {
		w.Count = uint8(x.count)
		for i := range w.Corners[:x.count] {
			w.Corners[i][0], w.Corners[i][1] = x.v[i].a, x.v[i].b
		}
	}
}

// descend improves on the normal and the gap of two cores, from the scratch simplex, until they are those of the closest features.
func (s *Scratch) descend(found *separation, a, b *piece, near float64) {
	x, tiny, lift, skins := &s.simplex, precision(a, b), s.flush, a.skin+b.skin
	if a.kind == declared || b.kind == declared {
		tiny += float64(curvedError * min(s.motion.travel, s.margin))
		lift = max(lift, min(s.motion.travel, s.margin))
	}
	var from vec // the simplex counts from this point, which is outside the difference
	for range maxLifts {
		was, least := from, found.gap
		if from = (vec{}); least < s.flush {
			from, least = found.normal.Scale(found.gap-lift), lift
		}
		for i := range x.v[:x.count] {
			x.v[i].w = x.v[i].w.Add(was.Sub(from))
		}
		distance := math.Inf(1)
		for range maxGJKSteps {
			nearest := x.nearestToOrigin()
			length := nearest.Len()
			if length-least <= tiny || !(length < distance) || x.count == 4 {
				distance = length
				break
			}
			direction, next := nearest.Scale(1/length), &x.v[x.count]
			next.setSupport(a, b, nearest.Neg())
			gap := next.w.Dot(direction)
			if bound := gap - from.Dot(direction); bound > least {
				least, found.normal, found.gap = bound, direction, gap
				if s.isFarEnough(gap-skins, length-skins, near) {
					found.inset = 0
					return
				}
			}
			if distance = length; length-least <= tiny {
				break
			}
			next.w = next.w.Sub(from)
			x.count++
		}
		if !(math.Abs(distance-least) <= s.flush) || x.count == 4 {
			break // rounding has spoilt the simplex
		}
		if from.Reject(found.normal).LenSq() <= s.flush*s.flush {
			x.finish(found)
			s.checkDepth(found, a, b)
			return
		}
	}
	s.startAfresh(found, a, b)
}

// finish sets the points and the inset of a separation whose closest features x holds.
func (x *simplex) finish(found *separation) {
	found.onA, found.inset = x.pointOnA(), 0
	found.onB = found.onA.AddScaled(found.normal, found.gap)
	if x.count == 3 {
		u, v, w := x.v[2].w.Sub(x.v[1].w), x.v[0].w.Sub(x.v[2].w), x.v[1].w.Sub(x.v[0].w)
		share := func(weight float64, side vec) float64 { return float64(weight*weight) / side.LenSq() }
		found.inset = math.Sqrt(min(share(x.weight[0], u), share(x.weight[1], v), share(x.weight[2], w)) * u.Cross(v).LenSq())
	}
}

// checkDepth hands an overlap to EPA if there may be a shorter way out. A body that slides over scenery
// needs the very shortest, to tell a seam from a wall. For any other a shallow one will do.
func (s *Scratch) checkDepth(found *separation, a, b *piece) {
	enough := s.flush
	if g := &s.motion; !g.isFloorFixed || g.isTumbling() {
		enough = followedSlop * s.slop
	}
	if depth := -found.gap; depth > enough && (depth > s.margin || depth > followedShare*found.inset) {
		s.startAfresh(found, a, b)
	}
}

func (s *Scratch) startAfresh(found *separation, a, b *piece) {
	*found, s.simplex.count = s.gjk(a, b, math.Inf(1)), 0
}
