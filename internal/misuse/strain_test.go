package misuse

import (
	"math"
	"slices"

	c "github.com/fulcrum/fulcrum/components"
	"github.com/fulcrum/fulcrum/ecs"
	"github.com/fulcrum/fulcrum/geom"
	"github.com/fulcrum/fulcrum/internal/collide"
	"github.com/fulcrum/fulcrum/physics"
	"github.com/fulcrum/fulcrum/world"
)

// To close an open joint or to part two bodies that overlap, the engine has to do work, and no bound on it follows
// from their state. The functions here take such strain out of a world before its energy is judged.

// longestJoint is how far apart, in metres, two bodies may be for their joint to be remade. Its arms have to span that.
const longestJoint = 100

// remakeJoints replaces each joint by one that is satisfied as the bodies stand, and that cannot break.
// It returns the pairs that the joints keep from colliding.
func remakeJoints(w *world.World) map[pair]bool {
	holds := func(a, b ecs.Entity) bool {
		solid := func(e ecs.Entity) bool { return ecs.Has[c.Body](w, e) || ecs.Has[c.Collider](w, e) }
		return solid(a) && (b.IsZero() || solid(b))
	}
	for _, e := range listed(w, ecs.With[c.SpringLink]()) {
		if link := peek[c.SpringLink](w, e); !holds(link.A, link.B) {
			ecs.Remove[c.SpringLink](w, e)
		}
	}
	joined := map[pair]bool{}
	for _, e := range listed(w, ecs.With[c.Joint]()) {
		old := peek[c.Joint](w, e)
		if holds(old.A, old.B) && (old.B.IsZero() || physics.CurrentPose(w, old.A).Position.Sub(physics.CurrentPose(w, old.B).Position).Len() < longestJoint) {
			w.Spawn(satisfied(w, old, w.Components(e))...)
			joined[pairOf(old.A, old.B)] = joined[pairOf(old.A, old.B)] || !old.Collide
		}
		ecs.Remove[c.Joint](w, e)
	}
	return joined
}

// satisfied returns the components of a joint like the given one. Its angles count from now, and its anchors meet or are within its range.
func satisfied(w *world.World, old c.Joint, parts []any) (like []any) {
	onA, poseB := physics.CurrentPose(w, old.A).Apply(old.AnchorA), geom.Pose{}
	if !old.B.IsZero() {
		poseB = physics.CurrentPose(w, old.B)
	}
	joint := c.Joint{A: old.A, B: old.B, AnchorA: old.AnchorA, AnchorB: poseB.Local(onA), Collide: old.Collide}
	length := poseB.Apply(old.AnchorB).Sub(onA).Len()
	for _, part := range parts {
		switch part := part.(type) {
		case c.Distance:
			joint.AnchorB = old.AnchorB
			shift := length - min(max(length, part.Min), part.Max)
			like = append(like, c.Distance{Min: max(0, part.Min+shift), Max: part.Max + shift})
		case c.Rope:
			joint.AnchorB = old.AnchorB
			like = append(like, c.Rope{Length: max(part.Length, length)})
		case c.Limit:
			like = append(like, c.Limit{Min: min(part.Min, 0), Max: max(part.Max, 0)})
		case c.Cone:
			part.MinTwist, part.MaxTwist = min(part.MinTwist, 0), max(part.MaxTwist, 0)
			like = append(like, part)
		case c.Hinge, c.Slider, c.Weld, c.JointSpring, c.JointFriction:
			like = append(like, part)
		}
	}
	return append(like, joint)
}

// removeOverlaps makes a sensor of each dynamic body that lies in another collider. It keeps its mass and its joints.
// A body may lie as deep as a thousandth of its own size, as one that rests does: lifting it by that is well within the rule.
func removeOverlaps(w *world.World, joined map[pair]bool) {
	for _, e := range listed(w, ecs.With[c.Body](), ecs.With[c.Collider]()) {
		collider := peek[c.Collider](w, e)
		if solid, err := collide.Prepare(collider.Shape); err != nil || solid.IsSurface() || peek[c.Body](w, e).Kinematic || collider.Sensor {
			continue
		}
		lo, hi := collider.Shape.Bounds()
		size := hi.Sub(lo)
		region := physics.Region{Shape: collider.Shape, Pose: physics.CurrentPose(w, e), Filter: physics.FilterFor(w, e)}
		if slices.ContainsFunc(physics.Overlaps(w, region, nil), func(hit physics.Hit) bool {
			return !joined[pairOf(e, hit.Entity)] && math.Abs(hit.Distance) > 1e-3*min(size.X, size.Y, size.Z)
		}) {
			ecs.Set(w, e, c.Collider{Shape: collider.Shape, Sensor: true})
		}
	}
}
