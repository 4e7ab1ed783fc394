package collide

import (
	"math"

	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/geom/shape"
	"github.com/fulcrum/fulcrum/internal/geometry"
)

// kind is a type of shape. Convex ones come first, the rounder before the flatter.
type kind uint8

const (
	ball kind = iota
	capsule
	declared // any shape that has a geometry.Convex, such as the cylinder
	box
	hull
	triangle // only ever a piece of a mesh
	mesh     // or a height field
	compound
)

// isAngular reports whether k is a solid with corners and flat faces.
func (k kind) isAngular() bool { return k == box || k == hull }

// Solid is a shape made ready for collision. It can be copied and compared. The zero Solid is a point.
type Solid struct {
	kind               kind
	surface            bool
	isAxial, isTube    bool // as in geometry.Primitive
	inner, outer, skin float64
	half               vec             // of a box, or of one about its origin that holds a hull; for a ball or a capsule its radius, the half length of its axis, and its radius; or a declared shape's Size
	data               shape.Shape     // *shape.Hull, *shape.Mesh, *shape.HeightField or *shape.Compound
	convex             geometry.Convex `state:"shared"` // of a declared shape. Loading prepares every solid again
}

// Placed is a solid at a pose, whose rotation is of unit length.
type Placed struct {
	Solid *Solid
	Pose  geom.Pose
}

// Core is a ball that lies inside a convex part of a solid, in the solid's own axes. CCD sweeps it in place of the part.
type Core struct {
	Centre geom.Vec3
	Radius float64
}

// Prepare returns s made ready, or the error of [shape.Validate].
// A pointer to a simple solid is copied from, so later changes to it are not seen.
func Prepare(s shape.Shape) (Solid, error) {
	if err := shape.Validate(s); err != nil {
		return Solid{}, err
	}
	return solidOf(s), nil
}

// Ball returns a sphere. One of radius 0 is a point.
func Ball(radius float64) Solid {
	return Solid{kind: ball, inner: radius, outer: radius, skin: radius, half: vec{X: radius, Z: radius}}
}

// set is solidOf without a copy, for the commonest parts of a compound.
func (s *Solid) set(part shape.Shape) {
	if b, ok := part.(shape.Box); ok && s.kind == box {
		s.inner, s.outer, s.half = min(b.Half.X, b.Half.Y, b.Half.Z), b.Half.Len(), b.Half
	} else {
		*s = solidOf(part)
	}
}

// solidOf prepares a valid shape.
func solidOf(s shape.Shape) Solid {
	switch s := s.(type) {
	case shape.Sphere:
		return Ball(s.Radius)
	case shape.Box:
		return boxOf(s)
	case shape.Capsule:
		return capsuleOf(s)
	case *shape.Sphere:
		return Ball(s.Radius)
	case *shape.Box:
		return boxOf(*s)
	case *shape.Capsule:
		return capsuleOf(*s)
	case *shape.Hull:
		h := (*geometry.Hull)(s)
		lo, hi := h.Bounds()
		return Solid{kind: hull, inner: h.InnerRadius(), outer: h.Reach(), half: hi.Max(lo.Neg()), data: s}
	case *shape.Mesh:
		return Solid{kind: mesh, surface: true, outer: (*geometry.Mesh)(s).Reach(), data: s}
	case *shape.HeightField:
		return Solid{kind: mesh, surface: true, outer: (*geometry.HeightField)(s).Reach(), data: s}
	case *shape.Compound:
		whole := Solid{kind: compound, inner: math.Inf(1), data: s}
		whole.outer = whole.compound().Reach()
		for _, p := range whole.compound().Parts() {
			part := solidOf(p.Shape)
			whole.inner, whole.surface = min(whole.inner, part.inner), whole.surface || part.surface
		}
		return whole
	}
	p := geometry.PrimitiveOf(s)
	return Solid{kind: declared, isAxial: p.IsAxial, isTube: p.IsTube, inner: p.Inner, outer: p.Outer, skin: p.Skin, half: p.Size, convex: p.Convex}
}

func boxOf(s shape.Box) Solid {
	return Solid{kind: box, inner: min(s.Half.X, s.Half.Y, s.Half.Z), outer: s.Half.Len(), half: s.Half}
}

func capsuleOf(s shape.Capsule) Solid {
	if s.HalfHeight < geometry.MinSize {
		return Ball(s.Radius)
	}
	half := vec{X: s.Radius, Y: s.HalfHeight, Z: s.Radius}
	return Solid{kind: capsule, isAxial: true, isTube: true, inner: s.Radius, outer: s.Radius + s.HalfHeight, skin: s.Radius, half: half}
}

func (s *Solid) mesh() geometry.Surface {
	if m, ok := s.data.(*shape.Mesh); ok {
		return (*geometry.Mesh)(m).Surface()
	}
	return (*geometry.HeightField)(s.data.(*shape.HeightField)).Surface()
}
func (s *Solid) compound() *geometry.Compound[shape.Shape] {
	return (*geometry.Compound[shape.Shape])(s.data.(*shape.Compound))
}

// Hull returns the hull that s is, or nil.
func (s *Solid) Hull() *geometry.Hull {
	h, _ := s.data.(*shape.Hull)
	return (*geometry.Hull)(h)
}

// Inner returns the radius of the ball that fits inside s: that of its [Core],
// for a compound the least over its parts, and for a mesh or a height field 0.
func (s *Solid) Inner() float64 { return s.inner }

// Outer returns the distance from the origin of s to its farthest point.
func (s *Solid) Outer() float64 { return s.outer }

// IsBall reports whether s is a sphere or a point, so that its rotation does not matter.
func (s *Solid) IsBall() bool { return s.kind == ball }

// IsCapsule reports whether s is a capsule.
func (s *Solid) IsCapsule() bool { return s.kind == capsule }

// IsCompound reports whether s is made of parts.
func (s *Solid) IsCompound() bool { return s.kind == compound }

// IsAngular reports whether s is a box or a hull.
func (s *Solid) IsAngular() bool { return s.kind.isAngular() }

// MayHaveRim reports whether s is curved, and is neither a ball nor a capsule.
func (s *Solid) MayHaveRim() bool { return s.kind == declared }

// IsSurface reports whether s is a mesh, a height field or a compound that holds one.
func (s *Solid) IsSurface() bool { return s.surface }

// Cores appends one inscribed ball for each convex part of s to dst.
func (s *Solid) Cores(dst []Core) []Core {
	switch s.kind {
	case mesh:
		return dst
	case compound:
		var part Solid
		for _, p := range s.compound().Parts() {
			part = solidOf(p.Shape)
			if part.kind != mesh {
				dst = part.Cores(dst)
				core := &dst[len(dst)-1]
				core.Centre = p.Pose.Apply(core.Centre)
			}
		}
		return dst
	}
	return append(dst, Core{s.centre(), s.inner})
}

// centre returns the centre of the ball that fits inside a convex solid, in its own axes.
func (s *Solid) centre() vec {
	switch s.kind {
	case declared:
		return s.convex.Centre(s.half)
	case hull:
		return s.Hull().Centroid()
	}
	return vec{}
}

// Bounds returns the corners of an AABB, in world axes, that holds s, about its origin.
// It is the smallest one for a convex solid.
func (s *Solid) Bounds(rotation geom.Quat) (lo, hi geom.Vec3) {
	switch s.kind {
	case ball:
		hi = vec{X: s.outer, Y: s.outer, Z: s.outer}
		return hi.Neg(), hi
	case mesh, compound:
		lo, hi = s.data.Bounds()
		half := hi.Sub(lo).Scale(0.5)
		axes := rotation.Mat3()
		centre := apply(&axes, lo.Add(half))
		half = span(&axes, half)
		limit := vec{X: s.outer, Y: s.outer, Z: s.outer}
		return centre.Sub(half).Max(limit.Neg()), centre.Add(half).Min(limit)
	}
	var p piece
	p.set(s, vec{}, rotation)
	return p.aabb()
}

// MayBeWithin is a quick test of whether some of p is within a distance of a point. It errs only towards yes.
func (p *Placed) MayBeWithin(point geom.Vec3, distance float64) bool {
	const mostTried = 8 // parts of a compound
	s, arm := p.Solid, point.Sub(p.Pose.Position)
	if reach := s.outer + distance; arm.LenSq() > reach*reach {
		return false
	}
	switch {
	case s.kind == box:
		return positive(p.Pose.Rotation.Unrotate(arm).Abs().Sub(s.half)).LenSq() <= distance*distance
	case s.kind == compound && len(s.compound().Parts()) <= mostTried:
		local, parts := p.Pose.Rotation.Unrotate(arm), s.compound().Parts()
		for i := range parts {
			if positive(parts[i].Lo.Sub(local)).Add(positive(local.Sub(parts[i].Hi))).LenSq() <= distance*distance {
				return true
			}
		}
		return false
	}
	return true
}
