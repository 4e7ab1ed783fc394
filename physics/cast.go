package physics

import (
	"math"

	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/broadphase"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/internal/engine"
)

// Filter narrows a query. The zero Filter takes every collider that is not a sensor.
type Filter struct {
	Mask    uint32     // only members of these layers; 0: all
	Member  uint32     // only colliders whose own mask holds one of these layers; 0: all
	Ignore  ecs.Entity // usually the one that asks
	Sensors bool       // take sensors too
	// Accept, if set, has the last word. It may be asked about colliders that are
	// then missed, in any order, and must not change the world.
	Accept func(ecs.Entity) bool
}

func (f *Filter) takes(c *engine.Found) bool {
	return c.Entity != f.Ignore && (f.Sensors || !c.Sensor) && (f.Mask == 0 || f.Mask&c.Layers.Member != 0) &&
		(f.Member == 0 || f.Member&c.Layers.Mask != 0) && (f.Accept == nil || f.Accept(c.Entity))
}

// FilterFor returns the filter that takes what an entity's Layers let it collide with, and not the entity itself.
func FilterFor(h ecs.Host, e ecs.Entity) Filter {
	layers := engine.Of(h).LayersOf(e)
	f := Filter{Mask: layers.Mask, Member: layers.Member, Ignore: e}
	if f.Mask == 0 || f.Member == 0 {
		f.Accept = func(ecs.Entity) bool { return false }
	}
	return f
}

// Ray is a line from Origin, Length metres along Direction, which need not be of unit length.
type Ray struct {
	Origin, Direction geom.Vec3
	Length            float64    // metres; may be infinite
	Bubble            ecs.Entity // zero: the root
	Filter            Filter
}

// Hit is a point on a collider.
type Hit struct {
	Entity        ecs.Entity
	Point, Normal geom.Vec3 // Normal points out of the collider
	Distance      float64   // metres; each query says from where
}

// span returns the ray's length and its whole displacement, or false if it has none or is not finite.
func (r *Ray) span() (length float64, delta geom.Vec3, ok bool) {
	length = min(r.Length, longestRay)
	delta = r.Direction.Unit().Scale(length)
	return length, delta, length > 0 && delta != geom.Vec3{} && delta.IsFinite() && r.Origin.IsFinite()
}

// nearest keeps the first of the hits along a ray.
type nearest struct {
	collide.Hit
	entity ecs.Entity
	rank   int64
}

func (n *nearest) offer(c *engine.Found, hit collide.Hit) {
	if hit.Fraction < n.Fraction || hit.Fraction == n.Fraction && c.Rank < n.rank {
		*n = nearest{hit, c.Entity, c.Rank}
	}
}

func nothingYet() nearest { return nearest{Hit: collide.Hit{Fraction: 1}, rank: math.MaxInt64} }

func (n *nearest) result(length float64) (Hit, bool) {
	if n.entity.IsZero() {
		return Hit{}, false
	}
	return Hit{n.entity, n.Point, n.Normal, float64(n.Fraction * length)}, true
}

// Raycast returns the first collider that a ray meets. It meets triangles from
// either side, and does not meet a solid that it starts inside. A ray with no
// length or direction, or one that is not finite, meets nothing.
func Raycast(h ecs.Host, r Ray) (Hit, bool) {
	length, delta, ok := r.span()
	if !ok {
		return Hit{}, false
	}
	search, first := engine.Of(h).Search(r.Bubble), nothingYet()
	defer search.Close()
	search.Along(&broadphase.Box{Lo: r.Origin, Hi: r.Origin}, delta, func(c *engine.Found) float64 {
		if r.Filter.takes(c) {
			if hit, ok := search.Collide.Raycast(&c.Placed, r.Origin, delta); ok {
				first.offer(c, hit)
			}
		}
		return first.Fraction
	})
	return first.result(length)
}

// ShapeCast moves a shape, turned by rotation, along a ray and returns the first
// collider that it meets. Distance is how far the shape got. A collider that it
// touches at the start counts only if the ray leads deeper into it.
//
// It panics if the shape is not valid, or is a mesh or a height field.
func ShapeCast(h ecs.Host, s shape.Shape, rotation geom.Quat, r Ray) (Hit, bool) {
	length, delta, ok := r.span()
	if !ok || !rotation.IsFinite() {
		return Hit{}, false
	}
	search, first := engine.Of(h).Search(r.Bubble), nothingYet()
	defer search.Close()
	mover, box := search.Hold("ShapeCast", s, geom.Pose{Position: r.Origin, Rotation: rotation})
	search.Along(&box, delta, func(c *engine.Found) float64 {
		if r.Filter.takes(c) {
			if hit, ok := search.Collide.Sweep(&mover, &c.Placed, delta); ok {
				first.offer(c, hit)
			}
		}
		return first.Fraction
	})
	return first.result(length)
}
