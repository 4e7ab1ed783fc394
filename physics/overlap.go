package physics

import (
	"cmp"
	"math"
	"slices"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/engine"
)

// Region is a shape at a pose, grown by Margin metres all round.
type Region struct {
	Shape  shape.Shape
	Pose   geom.Pose
	Margin float64
	Bubble ecs.Entity // zero: the root
	Filter Filter
}

// Overlaps appends to hits the colliders that reach into a region, and returns the result.
//
// Distance is the gap between the collider and the shape itself. In overlap it is
// negative, and moving the shape that far along Normal frees it. A mesh or a compound
// gives a hit for each direction from which it presses, such as a floor and a wall.
//
// It panics if the shape is not valid, or is a mesh or a height field.
func Overlaps(h ecs.Host, r Region, hits []Hit) []Hit {
	if !r.Pose.Position.IsFinite() || !(r.Margin >= 0) {
		return hits
	}
	search := engine.Of(h).Search(r.Bubble)
	defer search.Close()
	probe, box := search.Hold("Overlaps", r.Shape, r.Pose)
	// The least margin lets shapes that just touch be found.
	approach := collide.Approach{Margin: r.Margin + 1e-9}
	search.Within(box.Padded(r.Margin), func(c engine.Found) {
		if !r.Filter.takes(&c) {
			return
		}
		manifolds, _ := search.Collide.Contacts(&c.Placed, &probe, &approach)
		for i := range manifolds {
			m := &manifolds[i]
			deepest := slices.MinFunc(m.Points[:m.Count], func(a, b collide.Point) int { return cmp.Compare(a.Gap, b.Gap) })
			hits = append(hits, Hit{c.Entity, c.Pose.Position.Add(deepest.OnA), m.Normal, deepest.Gap})
		}
	})
	return hits
}

// Vicinity is all that lies within Radius metres of Point.
type Vicinity struct {
	Point  geom.Vec3
	Radius float64    // may be infinite
	Bubble ecs.Entity // zero: the root
	Filter Filter
}

// Closest returns the point of any collider that is nearest to the middle of a
// vicinity. If that is inside a solid, it is the middle itself, with no Normal.
func Closest(h ecs.Host, v Vicinity) (Hit, bool) {
	if !v.Point.IsFinite() || !(v.Radius >= 0) {
		return Hit{}, false
	}
	search := engine.Of(h).Search(v.Bubble)
	defer search.Close()
	best, rank := Hit{Distance: v.Radius}, int64(math.MaxInt64)
	search.Near(v.Point, v.Radius, func(c engine.Found) float64 {
		if !v.Filter.takes(&c) {
			return best.Distance
		}
		if point, ok := search.Collide.Closest(&c.Placed, v.Point, v.Radius); ok {
			away := v.Point.Sub(point)
			if d := away.Len(); d < best.Distance || d == best.Distance && c.Rank < rank {
				best, rank = Hit{c.Entity, point, away.Unit(), d}, c.Rank
			}
		}
		return best.Distance
	})
	if best.Entity.IsZero() {
		return Hit{}, false
	}
	return best, true
}
